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
      if (constant.is_enumerator) old_by_enumeration_[constant.enumeration].push_back(&constant);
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

/// FOO_ATTR_MAX_RATE in the middle of a list is an entry like its neighbours.
bool ValueVerdicts::overtakes_an_entry(const Constant& before, const Constant& after) const {
  const bool is_alias = names_.contains(before.definition);
  if (!before.is_enumerator || is_alias) return false;
  if (counted_from_.contains(before.name)) return true;
  return llvm::any_of(old_by_enumeration_.at(before.enumeration), [&](const Constant* other) {
    return other->value > before.value && other->value <= after.value && !names_an_end(other->name);
  });
}

std::optional<Verdict> ValueVerdicts::judge_end_marker(const Constant& before,
                                                       const Constant& after) const {
  const bool closes_list = after.is_enumerator && after.definition.ends_with(" + 1") &&
                           !counted_from_.contains(before.name);
  const bool is_private = after.name.starts_with("__");
  const bool is_marker = names_an_end(after.name) || (closes_list && is_private);
  if (!is_marker && !(closes_list && may_name_an_end(after.name))) return std::nullopt;
  if (overtakes_an_entry(before, after)) return std::nullopt;

  const std::string change =
      text("'{0}' {1} {2}", after.name, after.value > before.value ? "grew" : "fell",
           describe_change(before, after));
  if (after.value < before.value) {
    if (!is_private || before.enumeration == after.enumeration) return std::nullopt;
    return Verdict{"limit-changed", kReview, change + "; it now marks the end of another list"};
  }
  if (!is_marker) {
    return Verdict{"limit-changed", kReview, change + "; that is harmless if it counts the list"};
  }
  const bool is_derived = llvm::any_of(identifiers_in(after.definition),
                                       [&](llvm::StringRef name) { return names_.contains(name); });
  const bool follows_addition = llvm::any_of(added_beside(after), [&](const Constant* added) {
    return added->value >= before.value &&
           llvm::is_contained({added->value, added->value + 1, added->value * 2}, after.value);
  });
  if (is_derived || follows_addition) {
    return Verdict{"sentinel-grown", kCompatible, change + "; it marks the end of a list"};
  }
  return Verdict{"limit-changed", kReview,
                 change + "; programs built earlier still keep to the old limit"};
}

Value ValueVerdicts::new_flags_among(Value bits, const Constant& beside) const {
  Value flags = 0;
  for (const Constant* added : added_beside(beside)) {
    if ((added->value & ~bits) == 0) flags |= added->value;
  }
  return flags;
}

std::optional<Verdict> ValueVerdicts::judge_reserved_bits(const Constant& before,
                                                          const Constant& after) const {
  const Value released = before.value & ~after.value;
  if (!names_reserved_bits(after.name) || (after.value & ~before.value) != 0 ||
      new_flags_among(released, after) != released) {
    return std::nullopt;
  }
  return Verdict{"reserved-used", kCompatible,
                 text("'{0}' changed {1}; new flags take the bits that it gave up", after.name,
                      describe_change(before, after))};
}

bool ValueVerdicts::gains_only_flags(const Constant& before, const Constant& after) const {
  if ((before.value & ~after.value) != 0 || !names_a_flag_set(after.name)) return false;
  const auto names = identifiers_in(after.definition);
  const bool is_union_of_names =
      llvm::StringRef(after.definition).contains('|') && names.size() > 1;
  const Value gained = after.value & ~before.value;
  return is_union_of_names || llvm::any_of(names, names_an_end) ||
         new_flags_among(gained, after) == gained;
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
  if (auto verdict = judge_reserved_bits(before, after)) return *verdict;
  if (gains_only_flags(before, after)) {
    return {"mask-widened", kReview, change + "; it keeps its flags and gains others"};
  }
  if (after.location.file() == "linux/version.h") {
    return {"version-changed", kCompatible, change + "; it numbers the release"};
  }
  if (!before.is_enumerator && names_a_version(after.name)) {
    return {"version-changed", kReview, change + "; it is a version number"};
  }
  return {"value-changed", kBreaking, change};
}

}  // namespace abiparity
