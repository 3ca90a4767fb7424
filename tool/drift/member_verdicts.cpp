#include "drift/member_verdicts.hpp"

#include <llvm/ADT/STLExtras.h>

#include "drift/type_meaning.hpp"

namespace abiparity {
namespace {

using Broke = fact::MemberBroke::How;
using Changed = fact::MemberChanged::How;

}  // namespace

bool keeps_named_type(const MatchedField& field) {
  if (!field.partner || field.is_open) return false;
  const RecordPtr& mine = field.member->type.record;
  const RecordPtr& theirs = field.partner->member->type.record;
  return mine && theirs && mine->name == theirs->name;
}

bool MemberVerdicts::was_unused(std::uint64_t begin, std::uint64_t end) const {
  return end <= before.size * 8 && llvm::none_of(match.left, [&](const MatchedField& field) {
           return field.holds_data() && field.begin < end && begin < field.end();
         });
}

std::optional<Verdict> MemberVerdicts::resized(const MatchedField& old_field,
                                               const MatchedField& new_field) const {
  const Type& was = old_field.member->type;
  const Type& is = new_field.member->type;
  const bool same_element = !old_field.differs.element_size;
  // A change inside a record or a wrapper is reported there, unless it is an array's stride.
  if (keeps_named_type(old_field) && !old_field.differs.extents) return std::nullopt;
  if (old_field.is_open && !was.is_array() && !is.is_array()) return std::nullopt;

  if (was.is_array() && is.is_array() && !same_element &&
      (old_field.is_open || was.is_flexible() || old_field.differs.size)) {
    return Verdict{RuleId::MemberResized, kBreaking, fact::MemberBroke{Broke::ElementResized}};
  }
  if (!old_field.differs.size) return std::nullopt;

  const bool in_place = same_element && was.is_array() && !old_field.differs.offset;
  if (in_place && is.is_flexible() && was.element_count() == 1 && before.size == after.size) {
    return Verdict{RuleId::FlexibleArray, kCompatible,
                   fact::MemberChanged{Changed::BecameFlexible}};
  }
  if (in_place && new_field.end() > old_field.end() && before.size == after.size &&
      was_unused(old_field.end(), new_field.end())) {
    return Verdict{RuleId::MemberResized, kReview, fact::MemberChanged{Changed::GrewIntoUnused}};
  }
  return Verdict{RuleId::MemberResized, kBreaking, fact::MemberBroke{Broke::Resized}};
}

std::optional<Verdict> MemberVerdicts::retyped(const MatchedField& old_field,
                                               const MatchedField& new_field) const {
  const Type& was = old_field.member->type;
  const Type& is = new_field.member->type;
  if (old_field.is_open) return std::nullopt;
  if (!keeps_named_type(old_field)) {
    const Meaning meaning = was.is_aggregate() && is.is_aggregate()
                                ? Meaning::Record
                                : change_of_meaning(was, is, abi, both_have_symbols);
    if (meaning == Meaning::Signature)
      return Verdict{RuleId::SignatureChanged, kBreaking, fact::MemberRetyped{meaning}};
    if (meaning != Meaning::Same)
      return Verdict{RuleId::MemberRetyped, kReview, fact::MemberRetyped{meaning}};
  }
  if (was.spelling == is.spelling) return std::nullopt;
  const bool flexible = was.is_flexible() && is.is_flexible();
  return Verdict{flexible ? RuleId::FlexibleArray : RuleId::MemberRetyped, kCompatible,
                 fact::MemberRetyped{}};
}

std::optional<Verdict> MemberVerdicts::misread_in_calls(const MatchedField& field) const {
  const Member& was = *field.member;
  if (!types || field.is_open || field.partner->is_open || was.is_bit_field) return std::nullopt;
  const std::vector<TypeChange> changes = types->between(was.type, field.partner->member->type);
  if (changes.empty() || changes.front().level != kBreaking) return std::nullopt;
  const TypeChange& worst = changes.front();
  const bool is_callback = worst.meaning == Meaning::Signature || worst.argument;
  return Verdict{is_callback ? RuleId::SignatureChanged : RuleId::MemberRetyped, kBreaking,
                 fact::MemberRetyped{worst.meaning, worst.inner()}};
}

std::optional<Verdict> MemberVerdicts::kept(const MatchedField& field) const {
  const MatchedField& now = *field.partner;
  if (auto verdict = resized(field, now)) return verdict;
  if (auto verdict = misread_in_calls(field)) return verdict;
  if (field.differs.name) {
    return Verdict{RuleId::MemberRenamed, kReview,
                   fact::MemberChanged{now.is_padding ? Changed::Retired : Changed::Renamed}};
  }
  auto verdict = retyped(field, now);
  if (verdict || field.differs.offset) return verdict;
  if (field.path != now.path) {
    return Verdict{RuleId::MemberWrapped, kCompatible,
                   fact::MemberChanged{Changed::ReachedAnotherWay}};
  }
  if (!field.under_union && now.under_union) {
    return Verdict{RuleId::MemberWrapped, kCompatible,
                   fact::MemberChanged{Changed::WrappedInUnion}};
  }
  return std::nullopt;
}

std::optional<Verdict> MemberVerdicts::removed(const MatchedField& field) const {
  if (!field.holds_data()) return std::nullopt;
  if (field.bits() == 0) {
    if (!field.member->type.is_array()) return std::nullopt;
    return Verdict{RuleId::MemberRemoved, kReview, fact::MemberChanged{Changed::RemovedEmpty}};
  }
  const auto alias = llvm::find_if(match.left, [&](const MatchedField& other) {
    return other.holds_data() && other.range() == field.range() && other.partner &&
           other.partner->range() == field.range() &&
           (!types || other.member->type.kind == field.member->type.kind);
  });
  if (alias != match.left.end()) {
    return Verdict{RuleId::MemberRemoved, kReview,
                   fact::MemberChanged{Changed::RemovedAlias, alias->partner->path}};
  }
  return Verdict{RuleId::MemberRemoved, kBreaking, fact::MemberBroke{Broke::Removed}};
}

std::optional<Verdict> MemberVerdicts::added(const MatchedField& field) const {
  if (field.is_open || field.end() > before.size * 8) return std::nullopt;
  if (field.is_padding) {
    const bool was_implicit = llvm::none_of(
        match.left, [&](const Field& other) { return !other.is_open && other.overlaps(field); });
    if (!was_implicit || field.bits() == 0) return std::nullopt;
    return Verdict{RuleId::ReservedUsed, kCompatible, fact::MemberChanged{Changed::NamesPadding}};
  }
  if (field.bits() == 0 && !field.member->type.is_array()) return std::nullopt;
  if (field.bits() > 0 && was_unused(field.begin, field.end())) {
    return Verdict{RuleId::ReservedUsed, kCompatible, fact::MemberChanged{Changed::TakesUnused}};
  }
  return Verdict{RuleId::MemberAdded, kCompatible, fact::MemberChanged{Changed::AddedWithoutMoves}};
}

}  // namespace abiparity
