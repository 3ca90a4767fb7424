// Rules about how a struct or union ends: tail-padding, and array-stride for one without a name.

#include <llvm/Support/MathExtras.h>

#include "check/record_comparison.hpp"

namespace abiparity {
namespace {

/// One side of a record, or of an aggregate inside it.
struct Extent {
  const std::vector<Member>& members;
  std::uint64_t start;
  std::uint64_t bits;
  std::uint64_t align;
};

Extent extent_of(const Record& record) {
  return {record.members, 0, record.size * 8, record.align};
}

Extent extent_of(const Member& member) {
  return {member.members, member.bit_offset, member.type.element_bits, member.align};
}

void check_tail(RecordComparison& record, const FieldPair* field, const Extent& user,
                const Extent& kernel) {
  if (user.bits == kernel.bits || user.align == kernel.align || kernel.members.empty()) return;

  // Were every member mended to the kernel's layout, would it still end elsewhere?
  std::uint64_t end = 0;
  std::uint64_t mended_align = user.align;
  for (const Member& member : kernel.members) {
    end = std::max(end, member.bit_end() - kernel.start);
    if (record.is_misshapen(member)) mended_align = std::max(mended_align, member.align);
  }
  const std::uint64_t on_user = llvm::alignTo(end, mended_align * 8);
  const std::uint64_t on_kernel = llvm::alignTo(end, kernel.align * 8);
  if (on_user == on_kernel) return;

  const bool is_stride = field && field->right->member->type.is_array();
  const Member* widest = &*std::ranges::max_element(kernel.members, {}, &Member::align);
  const bool is_union =
      field ? field->right->member->type.kind == TypeKind::Union : record.kernel->is_union;
  const std::uint64_t padded = std::max(on_user, on_kernel);
  record.report(is_stride ? RuleId::ArrayStride : RuleId::TailPadding, Level::Error, field,
                fact::TailPadding{
                    .bits = {user.bits, kernel.bits},
                    .align = {user.align, kernel.align},
                    .most_aligned = widest->align < kernel.align ? nullptr : most_aligned(widest),
                    .last = is_union ? nullptr : &kernel.members.back(),
                    .missing_bytes = (padded - (is_union ? 0 : end)) / 8,
                    .in_twin = record.is_twin_with(user.align, kernel.align)});
  record.has_shifting_error = true;
}

}  // namespace

void check_tail_padding(RecordComparison& record) {
  for (const FieldPair& field : record.fields) {
    if (!field.both() || field.left->is_leaf() || field.right->is_leaf()) continue;
    const Member& user = *field.left->member;
    const Member& kernel = *field.right->member;
    // A tail that the next member's alignment would have skipped anyway harms nothing.
    if (kernel.type.is_array() || record.moves_what_follows(field)) {
      check_tail(record, &field, extent_of(user), extent_of(kernel));
    }
    if (kernel.type.is_array() && field.differs().element_size && !record.has_shifting_error) {
      record.report(RuleId::ArrayStride, Level::Error, &field, fact::UnexplainedStride{});
      record.has_shifting_error = true;
    }
  }
  check_tail(record, nullptr, extent_of(*record.user), extent_of(*record.kernel));
}

}  // namespace abiparity
