// Rules about what a member is: member-width, member-type, array-length.

#include "check/record_comparison.hpp"

namespace abiparity {
namespace {

using Aspect = fact::MemberShape::Aspect;
using Harm = fact::MemberShape::Harm;

/// Whether bytes that one side may require to be zero are a hole on the other, which nothing sets.
bool faces_a_hole(const RecordComparison& record, const FieldPair& field) {
  const auto overlaps_hole = [](const Member& member, const Record& other_side) {
    return llvm::any_of(holes(other_side), [&](const BitRange& hole) {
      return hole.begin < member.bit_end() && member.bit_offset < hole.end;
    });
  };
  return overlaps_hole(*field.right->member, *record.user) ||
         overlaps_hole(*field.left->member, *record.kernel);
}

void report_misshapen(RecordComparison& record, const FieldPair& field, RuleId rule,
                      Aspect aspect) {
  // Padding may differ as it likes, and often must, as long as the data stays in place.
  if (!field.right->is_padding || record.moves_what_follows(field)) {
    record.report(rule, Level::Error, &field, fact::MemberShape{aspect, Harm::Misread});
    record.misshapen.insert(field.right->member);
    record.has_shifting_error = true;
  } else if (field.right->member->purpose == Purpose::DoubtfulPadding) {
    // check_doubtful_padding() speaks for it.
    return;
  } else if (faces_a_hole(record, field)) {
    record.report(rule, Level::Warning, &field, fact::MemberShape{aspect, Harm::PaddingFacesHole});
  } else {
    record.report(rule, Level::Note, &field, fact::MemberShape{aspect, Harm::None});
  }
}

void check_array_length(RecordComparison& record, const FieldPair& field) {
  const Type& user = field.left->member->type;
  const Type& kernel = field.right->member->type;
  if (!field.differs().extents) return;
  if (user.element_count() == 1 && kernel.element_count() == 1) return;
  report_misshapen(record, field, RuleId::ArrayLength, Aspect::ArrayLength);
}

void check_nested_record(RecordComparison& record, const FieldPair& field) {
  const Member& user = *field.left->member;
  const Member& kernel = *field.right->member;
  const Causes& causes = record.check.causes_of(user.type.record, kernel.type.record);
  const Finding* worst = worst_of(causes);
  if (!worst) return;
  const bool resized = field.differs().element_size;
  if (resized || (worst->level == Level::Error && field.differs().alignment)) {
    record.misshapen.insert(&kernel);
    record.has_shifting_error = true;
  }
  if (!record.check.is_foreign(kernel.type.record->location)) {
    for (Finding* cause : causes) record.inherit(*cause);
    return;
  }

  const RuleId when_resized = kernel.type.is_array() ? RuleId::ArrayStride : RuleId::MemberWidth;
  record.report(resized ? when_resized : RuleId::MemberType, worst->level, &field,
                fact::ForeignMember{std::make_shared<Finding>(*worst)});
}

void check_scalar(RecordComparison& record, const FieldPair& field) {
  const Member& user = *field.left->member;
  const Member& kernel = *field.right->member;
  if (user.is_bit_field || kernel.is_bit_field) {
    if (field.differs().size) report_misshapen(record, field, RuleId::MemberWidth, Aspect::Width);
    return;
  }
  if (!field.differs().element_size) {
    check_array_length(record, field);
    return;
  }
  if (Finding* enumeration = record.check.by_name.lookup(kernel.type.canonical);
      enumeration && kernel.type.kind == TypeKind::Enum) {
    record.inherit(*enumeration);
    record.misshapen.insert(&kernel);
    record.has_shifting_error = true;
    return;
  }
  if (!field.right->is_padding &&
      (check_word_order(record, field) || check_padded_pointer(record, field))) {
    return;
  }
  if (!field.differs().size && kernel.bit_size != 0 && field.right->is_padding) return;
  report_misshapen(record, field, RuleId::MemberWidth, Aspect::Width);
}

}  // namespace

void check_member_shape(RecordComparison& record, const FieldPair& field) {
  const Member& user = *field.left->member;
  const Member& kernel = *field.right->member;
  if (field.differs().kind || user.is_inline_aggregate() != kernel.is_inline_aggregate()) {
    report_misshapen(record, field, RuleId::MemberType, Aspect::Kind);
    return;
  }
  if (!kernel.type.is_aggregate()) {
    check_scalar(record, field);
    return;
  }
  if (kernel.type.record) check_nested_record(record, field);
  check_array_length(record, field);
}

}  // namespace abiparity
