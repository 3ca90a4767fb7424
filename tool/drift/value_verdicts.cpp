#include "drift/value_verdicts.hpp"

#include <llvm/ADT/STLExtras.h>

#include "drift/name_words.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

bool same_low_bits(const Constant& before, const Constant& after) {
  const std::uint32_t bits = std::min(before.bits, after.bits);
  if (bits < 32 || bits > 64) return false;
  const Value range = Value{1} << bits;
  const Value low = std::min(before.value, after.value);
  return low < 0 && low >= -range / 2 && low + range == std::max(before.value, after.value);
}

}  // namespace

std::string describe_change(const Constant& before, const Constant& after) {
  const bool hex = after.is_ioctl || std::max(before.value, after.value) > 9999 ||
                   llvm::StringRef(after.definition).contains_insensitive("0x") ||
                   llvm::StringRef(after.definition).find_first_of("<|") != llvm::StringRef::npos;
  const auto show = hex ? to_hex : to_decimal;
  return text("from {0} to {1}", show(before.value), show(after.value));
}

ValueVerdicts::ValueVerdicts(const Interface& before, const Matching& matching) {
  for (const Unit& unit : before.units) {
    for (const Constant& constant : unit.constants) {
      llvm::StringRef previous = constant.definition;
      if (constant.is_enumerator && previous.consume_back(" + 1")) counted_from_.insert(previous);
    }
  }
  for (const auto& pair : matching.constants.kept) names_.insert(pair.after->name);
  for (const Constant* constant : matching.constants.added) {
    names_.insert(constant->name);
    added_by_file_[constant->location.file()].push_back(constant);
  }
}

const std::vector<const Constant*>& ValueVerdicts::added_beside(const Constant& constant) const {
  static const std::vector<const Constant*> none;
  const auto found = added_by_file_.find(constant.location.file());
  return found == added_by_file_.end() ? none : found->second;
}

std::optional<Verdict> ValueVerdicts::judge_end_marker(const Constant& before,
                                                       const Constant& after) const {
  if (after.value < before.value || !names_an_end(after.name)) return std::nullopt;
  // FOO_ATTR_MAX_RATE in the middle of a list is an entry like its neighbours.
  const bool is_alias = names_.contains(before.definition);
  if (before.is_enumerator && counted_from_.contains(before.name) && !is_alias) return std::nullopt;

  const bool is_derived = llvm::any_of(identifiers_in(after.definition),
                                       [&](llvm::StringRef name) { return names_.contains(name); });
  const bool follows_addition = llvm::any_of(added_beside(after), [&](const Constant* added) {
    return added->value >= before.value && added->value <= after.value &&
           added->value + 1 >= after.value;
  });
  const std::string change = text("'{0}' grew {1}", after.name, describe_change(before, after));
  if (after.is_enumerator || is_derived || follows_addition) {
    return Verdict{"sentinel-grown", kCompatible, change + "; it marks the end of a list"};
  }
  return Verdict{"limit-changed", kReview,
                 change + "; programs built earlier still keep to the old limit"};
}

bool ValueVerdicts::gains_only_flags(const Constant& before, const Constant& after) const {
  if ((before.value & ~after.value) != 0) return false;
  const bool is_union_of_names = llvm::StringRef(after.definition).contains('|') &&
                                 identifiers_in(after.definition).size() > 1;
  if (!names_a_flag_set(after.name)) return false;
  const Value gained = after.value & ~before.value;
  Value new_flags = 0;
  for (const Constant* added : added_beside(after)) {
    if ((added->value & ~gained) == 0) new_flags |= added->value;
  }
  const bool follows_sentinel = llvm::any_of(identifiers_in(after.definition), names_an_end);
  return is_union_of_names || follows_sentinel || new_flags == gained;
}

Verdict ValueVerdicts::judge(const Constant& before, const Constant& after) const {
  const std::string change = text("'{0}' changed {1}", after.name, describe_change(before, after));
  if (same_low_bits(before, after)) {
    return {"constant-retyped", before.bits == after.bits ? kCompatible : kReview,
            text("{0}: the same {1} bits, as {2} instead of {3}", change,
                 std::min(before.bits, after.bits), after.type, before.type)};
  }
  if (before.is_ioctl || after.is_ioctl) return {"ioctl-changed", kBreaking, "ioctl " + change};
  if (auto verdict = judge_end_marker(before, after)) return *verdict;
  if (gains_only_flags(before, after)) {
    return {"mask-widened", kReview, change + "; it keeps its flags and gains others"};
  }
  if (!before.is_enumerator && after.value > before.value && names_a_version(after.name)) {
    return {"version-changed", kReview, change + "; it is a version number"};
  }
  return {"value-changed", kBreaking, change};
}

}  // namespace abiparity
