// Rules about where a member lies: member-alignment, flexible-array-offset, bit-field-placement,
// and member-offset for what none of them explains.

#include <llvm/Support/MathExtras.h>

#include "check/record_comparison.hpp"

namespace abiparity {
namespace {

std::uint64_t start_of_parent(const Field& field) {
  return field.parent ? field.parent->bit_offset : 0;
}

void check_bit_field(RecordComparison& record, const FieldPair& field) {
  const auto within_parent = [](const Field& side, std::uint64_t bit) {
    return bit - start_of_parent(side);
  };
  const Field& user = *field.left;
  const Field& kernel = *field.right;
  if (within_parent(user, user.earliest_bit) != within_parent(kernel, kernel.earliest_bit) ||
      within_parent(user, user.member->bit_offset) ==
          within_parent(kernel, kernel.member->bit_offset)) {
    return;
  }
  record.report(RuleId::BitFieldPlacement, Level::Error, &field, fact::BitFieldStart{});
  record.has_shifting_error = true;
}

}  // namespace

void check_member_placement(RecordComparison& record, const FieldPair& field) {
  const Member& user = *field.left->member;
  const Member& kernel = *field.right->member;
  if (!field.differs().offset || record.is_misshapen(kernel) || record.placed.contains(&kernel))
    return;
  if (kernel.is_bit_field) {
    check_bit_field(record, field);
    return;
  }
  if (!field.differs().alignment) return;

  // Were all before it mended to the kernel's layout, would it still lie elsewhere?
  const std::uint64_t start = start_of_parent(*field.right);
  const std::uint64_t earliest = field.right->earliest_bit - start;
  const std::uint64_t on_user = llvm::alignTo(earliest, user.align * 8);
  const std::uint64_t on_kernel = llvm::alignTo(earliest, kernel.align * 8);
  if (on_user == on_kernel) return;

  record.report(kernel.type.is_flexible() ? RuleId::FlexibleArrayOffset : RuleId::MemberAlignment,
                Level::Error, &field,
                fact::MemberAlignment{(std::max(on_user, on_kernel) - earliest) / 8,
                                      record.is_twin_with(user.align, kernel.align)});
  record.has_shifting_error = true;
}

void check_unexplained_moves(RecordComparison& record) {
  if (record.has_shifting_error) return;
  for (const FieldPair& field : record.fields) {
    if (!field.both() || !field.right->is_leaf() || !field.differs().offset) continue;
    if (field.right->is_padding || record.placed.contains(field.right->member)) continue;
    const bool after_unnamed_bits = record.user->unnamed_bits != record.kernel->unnamed_bits;
    const bool is_among_bits = field.right->member->is_bit_field || after_unnamed_bits;
    record.report(is_among_bits ? RuleId::BitFieldPlacement : RuleId::MemberOffset, Level::Error,
                  &field, fact::UnexplainedMove{});
    record.has_shifting_error = true;
    return;
  }
  if (record.user->size == record.kernel->size) return;
  record.report(RuleId::TailPadding, Level::Error, nullptr, fact::UnexplainedSize{});
}

}  // namespace abiparity
