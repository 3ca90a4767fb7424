// Finds the headers that a change can reach, without parsing any. A header whose text, and that of
// all that it could include or take a name from, is the same in two versions means the same in
// both.

#pragma once

#include <llvm/ADT/StringSet.h>

#include <memory>
#include <set>

#include "input/header_set.hpp"
#include "input/history.hpp"
#include "support/error.hpp"

namespace abiparity {

/// Errs towards "reached": an include counts on every branch and in every folder that is searched.
class Reach {
 public:
  /// The two lists have the same ABIs in the same order, and headers as their sources. With
  /// a history, a file counts as changed unless that knows it.
  static Expected<Reach> between(llvm::ArrayRef<SidePtr> before, llvm::ArrayRef<SidePtr> after,
                                 const History* history = nullptr);
  /// For files that bring all their flags, as a program's sources do.
  static Expected<Reach> between(const HeaderSet& before, const HeaderSet& after,
                                 const History* history = nullptr);
  Reach(Reach&&) noexcept;
  Reach& operator=(Reach&&) noexcept;
  ~Reach();

  /// By name. A header that is reached on one ABI counts on all.
  std::set<std::string> all() const;
  std::set<std::string> reached() const;
  /// Those that could include a file in which one of the identifiers stands. `only_own`: a file
  /// that is not the system's.
  std::set<std::string> mentioning(const llvm::StringSet<>& identifiers,
                                   bool only_own = false) const;
  /// The paths, in the new version, of the files that differ and could be included.
  const std::set<std::string>& changed_files() const;
  /// Whether the new version cannot list a folder, or find a header, that the old one can.
  bool has_lost_a_path() const;

 private:
  class Graph;
  explicit Reach(const History* history);

  std::unique_ptr<Graph> graph_;
};

}  // namespace abiparity
