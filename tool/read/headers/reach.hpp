// Finds the headers that a change can reach, without parsing any. A header whose text, and that of
// all that it could include, is the same in two versions means the same in both.

#pragma once

#include <llvm/ADT/StringSet.h>

#include <memory>
#include <set>

#include "input/header_set.hpp"
#include "support/error.hpp"

namespace abiparity {

/// Errs towards "reached": an include counts on every branch and in every folder that is searched.
class Reach {
 public:
  /// The two lists have the same ABIs in the same order, and headers as their sources.
  static Expected<Reach> between(llvm::ArrayRef<SidePtr> before, llvm::ArrayRef<SidePtr> after);
  /// For files that bring all their flags, as a program's sources do.
  static Expected<Reach> between(const HeaderSet& before, const HeaderSet& after);
  Reach(Reach&&) noexcept;
  Reach& operator=(Reach&&) noexcept;
  ~Reach();

  /// By name. A header that is reached on one ABI counts on all.
  std::set<std::string> all() const;
  std::set<std::string> reached() const;
  /// Those that could include a file in which one of the identifiers stands.
  std::set<std::string> mentioning(const llvm::StringSet<>& identifiers) const;

 private:
  class Graph;
  Reach();

  std::unique_ptr<Graph> graph_;
};

}  // namespace abiparity
