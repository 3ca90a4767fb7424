#include "drift/value_verdicts.hpp"

#include <llvm/ADT/STLExtras.h>

#include "drift/name_words.hpp"
#include "lex/tokens.hpp"

namespace abiparity {
namespace {

using Reading = fact::ValueChanged::Reading;

Verdict read_as(Reading reading, RuleId rule, Level level) {
  return {rule, level, fact::ValueChanged{reading}};
}

bool same_low_bits(const Constant& before, const Constant& after) {
  const std::uint32_t bits = std::min(before.bits, after.bits);
  if (bits < 32 || bits > 64) return false;
  const Value range = Value{1} << bits;
  const Value low = std::min(before.value, after.value);
  return low < 0 && low >= -range / 2 && low + range == std::max(before.value, after.value);
}

bool is_written_as_bit(const Constant& constant) {
  const llvm::StringRef definition = constant.definition;
  return definition.contains("<<") || definition.contains("BIT(") || definition.contains("BITUL");
}

bool are_single_bits(const Constant& before, const Constant& after) {
  const auto is_power = [](Value value) { return value > 0 && (value & (value - 1)) == 0; };
  return is_power(before.value) && is_power(after.value);
}

}  // namespace

ValueVerdicts::ValueVerdicts(const Interface& before, const Matching& matching) {
  for (const Unit& unit : before.units) {
    for (const Constant& constant : unit.constants) {
      (constant.is_enumerator ? old_by_enumeration_[constant.enumeration]
                              : old_macros_by_file_[constant.location.file()])
          .push_back(&constant);
      llvm::StringRef previous = constant.definition;
      if (constant.is_enumerator && previous.consume_back(" + 1")) counted_from_.insert(previous);
    }
  }
  for (const auto& pair : matching.constants.kept) {
    names_.insert(pair.after->name);
    if (pair.before->value != pair.after->value) changed_[pair.after->name] = &pair;
  }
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

/// FOO_END = FOO_NEWEST is a second name for an entry, and has no number of its own.
bool ValueVerdicts::is_second_name(const Constant& before, const Constant& after) const {
  return names_.contains(after.definition) && names_.contains(before.definition);
}

bool ValueVerdicts::is_sure_marker(const Constant& before, const Constant& after) const {
  // The entry is made first, since a macro may name the enumerator of its own name.
  const auto [known, is_new] = sure_markers_.try_emplace(after.name, false);
  if (!is_new) return known->second;
  // FOO_MAX (__FOO_MAX - 1) is what the marker that it is made from is.
  const bool is_made_from_marker =
      llvm::any_of(identifiers_in(after.definition), [&](llvm::StringRef name) {
        const auto* source = changed_.lookup(name);
        return source && names_an_end(name) && is_sure_marker(*source->before, *source->after);
      });
  return sure_markers_[after.name] = is_private_name(after.name) || is_second_name(before, after) ||
                                     is_made_from_marker || ends_its_list(before, after);
}

bool ValueVerdicts::ends_its_list(const Constant& before, const Constant& after) const {
  std::vector<const Constant*> others = before.is_enumerator
                                            ? old_by_enumeration_.lookup(before.enumeration)
                                            : old_macros_by_file_.lookup(before.location.file());
  std::erase_if(others, [&](const Constant* it) { return it->name == before.name; });
  // The new entries that it counts, or whose number it repeats. A flag that moves on to the next
  // bit has none.
  std::vector<const Constant*> newest;
  for (const Constant* added : added_beside(after)) {
    if (after.is_enumerator && added->enumeration != after.enumeration) continue;
    others.push_back(added);
    if (added->value == after.value ||
        (added->value + 1 == after.value && !is_written_as_bit(after)))
      newest.push_back(added);
  }
  if (has_counterpart(after, others)) return false;
  if (after.is_enumerator) {
    return (!newest.empty() || !are_single_bits(before, after)) && names_the_end_of(after, others);
  }
  const auto names = identifiers_in(after.definition);
  return llvm::any_of(newest, [&](const Constant* entry) {
    return llvm::is_contained(names, entry->name) || names_the_end_of(after, entry);
  });
}

std::optional<Verdict> ValueVerdicts::judge_end_marker(const Constant& before,
                                                       const Constant& after) const {
  if (after.role == ConstantRole::EndMarker && after.value > before.value) {
    return read_as(Reading::EndOfList, RuleId::SentinelGrown, kCompatible);
  }
  const bool closes_list = after.is_enumerator && after.definition.ends_with(" + 1") &&
                           !counted_from_.contains(before.name);
  const bool is_private = after.name.starts_with("__");
  const bool is_marker = names_an_end(after.name) || (closes_list && is_private);
  if (!is_marker && !(closes_list && may_name_an_end(after.name))) return std::nullopt;
  if (overtakes_an_entry(before, after)) return std::nullopt;

  if (after.value < before.value) {
    if (!is_private || before.enumeration == after.enumeration) return std::nullopt;
    return read_as(Reading::EndOfAnotherList, RuleId::LimitChanged, kReview);
  }
  if (!is_marker) {
    return read_as(Reading::MayCountList, RuleId::LimitChanged, kReview);
  }
  const bool is_derived = llvm::any_of(identifiers_in(after.definition),
                                       [&](llvm::StringRef name) { return names_.contains(name); });
  const bool follows_addition = llvm::any_of(added_beside(after), [&](const Constant* added) {
    return added->value >= before.value &&
           llvm::is_contained({added->value, added->value + 1, added->value * 2}, after.value);
  });
  if (is_derived || follows_addition) {
    if (!is_sure_marker(before, after))
      return read_as(Reading::MayEndList, RuleId::LimitChanged, kReview);
    return read_as(Reading::EndOfList, RuleId::SentinelGrown, kCompatible);
  }
  return read_as(Reading::Limit, RuleId::LimitChanged, kReview);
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
  return read_as(Reading::ReservedBits, RuleId::ReservedUsed, kCompatible);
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
  if (same_low_bits(before, after)) {
    return read_as(Reading::SameBits, RuleId::ConstantRetyped,
                   before.bits == after.bits ? kCompatible : kReview);
  }
  if (before.is_ioctl || after.is_ioctl)
    return read_as(Reading::Ioctl, RuleId::IoctlChanged, kBreaking);
  if (after.role == ConstantRole::Value)
    return read_as(Reading::Plain, RuleId::ValueChanged, kBreaking);
  if (auto verdict = judge_end_marker(before, after)) return *verdict;
  if (auto verdict = judge_reserved_bits(before, after)) return *verdict;
  if (gains_only_flags(before, after)) {
    return read_as(Reading::FlagSet, RuleId::MaskWidened, kReview);
  }
  if (after.location.file() == "linux/version.h") {
    return read_as(Reading::Release, RuleId::VersionChanged, kCompatible);
  }
  if (!before.is_enumerator && names_a_version(after.name)) {
    return read_as(Reading::Version, RuleId::VersionChanged, kReview);
  }
  return read_as(Reading::Plain, RuleId::ValueChanged, kBreaking);
}

}  // namespace abiparity
