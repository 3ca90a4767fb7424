// The conditions under which a run is where it is. Paths that share a beginning share its nodes, so
// a merge needs only what came after, and what the current path implies is one lookup away.

#pragma once

#include <deque>

#include "kernel_audit/symbolic/term.hpp"

namespace abiparity::symbolic {

struct Path {
  const Path* before = nullptr;
  Term condition = nullptr;
  /// Its condition and all before it.
  Term guard = nullptr;
  unsigned length = 0;
};

class Paths {
 public:
  /// Being thorough costs time, and makes more terms the same.
  Paths(Terms& terms, bool is_thorough);

  const Path* start() const { return &all_.front(); }
  /// Null if the path rules the condition out.
  const Path* extended(const Path* path, Term condition);

  struct Merge {
    const Path* path = nullptr;
    /// On that path, whether the first was taken.
    Term is_first = nullptr;
  };
  Merge merge(const Path* first, const Path* second);

  /// Of a condition, as far as the path shows at a glance.
  std::optional<bool> truth(const Path* path, Term condition);
  /// Without the choices at its top that the path has made.
  Term resolved(const Path* path, Term term);
  /// The same, or the constant that the path has found it equal to.
  Term pinned(const Path* path, Term term);

 private:
  void move_to(const Path* path);
  void note(const Path& path, bool holds);
  std::optional<bool> known(Term condition);
  /// Null unless every choice that the path leaves open gives the same.
  Term only_value(Term term);

  Terms& terms_;
  bool is_thorough_;
  std::deque<Path> all_;
  /// What these tables describe.
  const Path* current_;
  std::vector<std::int8_t> truths_;
  llvm::DenseMap<Term, Term> constants_;
  int parts_left_ = 0;
};

}  // namespace abiparity::symbolic
