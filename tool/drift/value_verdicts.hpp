// Decides what a constant's new value means for old programs: a break, or the growth of a list,
// mask or version that is meant to grow.

#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <optional>
#include <vector>

#include "drift/matching.hpp"

namespace abiparity {

/// Tells the constants that are meant to change from those that programs have compiled in.
class ValueVerdicts {
 public:
  ValueVerdicts(const Interface& before, const Matching& matching);

  /// For two valid constants of one name and different values.
  Verdict judge(const Constant& before, const Constant& after) const;

 private:
  std::optional<Verdict> judge_end_marker(const Constant& before, const Constant& after) const;
  bool is_sure_marker(const Constant& before, const Constant& after) const;
  bool ends_its_list(const Constant& before, const Constant& after) const;
  bool is_second_name(const Constant& before, const Constant& after) const;
  bool overtakes_an_entry(const Constant& before, const Constant& after) const;
  std::optional<Verdict> judge_reserved_bits(const Constant& before, const Constant& after) const;
  Value new_flags_among(Value bits, const Constant& beside) const;
  bool gains_only_flags(const Constant& before, const Constant& after) const;
  const std::vector<const Constant*>& added_beside(const Constant& constant) const;

  /// Old enumerators from which the next one counts on.
  llvm::StringSet<> counted_from_;
  llvm::StringSet<> names_;
  mutable llvm::StringMap<bool> sure_markers_;
  llvm::StringMap<const Matches<const Constant*>::Pair*> changed_;
  llvm::StringMap<std::vector<const Constant*>> old_by_enumeration_;
  llvm::StringMap<std::vector<const Constant*>> old_macros_by_file_;
  llvm::StringMap<std::vector<const Constant*>> added_by_file_;
};

}  // namespace abiparity
