// Rules about where a member lies: member-alignment, flexible-array-offset, bit-field-placement,
// and member-offset for what none of them explains.

#include <llvm/Support/MathExtras.h>

#include "rules/record_comparison.hpp"

namespace abiparity {
namespace {

std::string contrast_offsets(const RecordComparison& record, const FieldPair& field) {
  const std::uint64_t user = field.left->member->bit_offset;
  const std::uint64_t kernel = field.right->member->bit_offset;
  if (field.right->member->is_bit_field || user % 8 != 0) {
    return record.check.contrast(text("bit {0}", user), std::to_string(kernel));
  }
  return record.check.contrast(text("offset {0}", user / 8), std::to_string(kernel / 8));
}

std::uint64_t start_of_parent(const Field& field) {
  return field.parent ? field.parent->bit_offset : 0;
}

bool has_moved(const FieldPair& field) {
  return field.left->member->bit_offset != field.right->member->bit_offset;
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
  Finding& finding = record.report(
      "bit-field-placement", Level::Error, &field,
      text("{0} starts at {1}", record.quote(field), contrast_offsets(record, field)));
  finding.cause =
      user.member->align == kernel.member->align
          ? "an unnamed bit-field before it has a type that follows the ABI"
          : text("a bit-field may not straddle a unit of its type, and '{0}' is aligned to {1}",
                 kernel.member->type.spelling,
                 record.check.contrast(std::to_string(user.member->align),
                                       text("to {0}", kernel.member->align)));
  finding.advice = "fill each 32-bit or 64-bit unit exactly, or use masks on a fixed-width member";
  record.has_shifting_error = true;
}

}  // namespace

void check_member_placement(RecordComparison& record, const FieldPair& field) {
  const Member& user = *field.left->member;
  const Member& kernel = *field.right->member;
  if (!has_moved(field) || record.is_misshapen(kernel) || record.placed.contains(&kernel)) return;
  if (kernel.is_bit_field) {
    check_bit_field(record, field);
    return;
  }
  if (user.align == kernel.align) return;

  // Were all before it mended to the kernel's layout, would it still lie elsewhere?
  const std::uint64_t start = start_of_parent(*field.right);
  const std::uint64_t earliest = field.right->earliest_bit - start;
  const std::uint64_t on_user = llvm::alignTo(earliest, user.align * 8);
  const std::uint64_t on_kernel = llvm::alignTo(earliest, kernel.align * 8);
  if (on_user == on_kernel) return;

  Finding& finding = record.report(
      kernel.type.is_flexible() ? "flexible-array-offset" : "member-alignment", Level::Error,
      &field, text("{0} is at {1}", record.quote(field), contrast_offsets(record, field)));
  finding.cause =
      text("'{0}' is aligned to {1} on {2} and to {3} on {4}", most_aligned(&kernel)->type.spelling,
           user.align, record.check.user.name, kernel.align, record.check.kernel.name);
  finding.advice = text("add {0} bytes of explicit padding before it",
                        (std::max(on_user, on_kernel) - earliest) / 8);
  record.has_shifting_error = true;
}

void check_unexplained_moves(RecordComparison& record) {
  if (record.has_shifting_error) return;
  for (const FieldPair& field : record.fields) {
    if (!field.both() || !field.right->is_leaf() || !has_moved(field)) continue;
    if (is_padding_name(field.right->path) || record.placed.contains(field.right->member)) continue;
    const bool after_unnamed_bits = record.user->unnamed_bits != record.kernel->unnamed_bits;
    Finding& finding = record.report(
        field.right->member->is_bit_field || after_unnamed_bits ? "bit-field-placement"
                                                                : "member-offset",
        Level::Error, &field,
        text("{0} is at {1}", record.quote(field), contrast_offsets(record, field)));
    finding.cause = "the order of the members, or the padding before it, depends on the ABI";
    finding.advice = "declare the same members, in one order, on every ABI";
    record.has_shifting_error = true;
    return;
  }
  if (record.user->size == record.kernel->size) return;
  Finding& finding = record.report(
      "tail-padding", Level::Error, nullptr,
      text("'{0}' is {1}", record.kernel->name,
           record.check.contrast_sizes(record.user->size * 8, record.kernel->size * 8)));
  finding.cause = "the padding at its end depends on the ABI";
  finding.advice = "end it with explicit padding of one size on every ABI";
}

}  // namespace abiparity
