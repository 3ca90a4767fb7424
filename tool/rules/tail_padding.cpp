// Rules about how a struct or union ends: tail-padding, and array-stride for one without a name.

#include <llvm/Support/MathExtras.h>

#include "rules/record_comparison.hpp"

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
  Finding& finding =
      record.report(is_stride ? "array-stride" : "tail-padding", Level::Error, field,
                    text("{0}{1} is {2}", is_stride ? "each element of " : "",
                         field ? record.quote(*field) : "'" + record.kernel->name + "'",
                         record.check.contrast_sizes(user.bits, kernel.bits)));

  const Member* widest = &*std::ranges::max_element(kernel.members, {}, &Member::align);
  const bool by_attribute = widest->align < kernel.align;
  widest = most_aligned(widest);
  finding.cause =
      text("{0} is aligned to {1} on {2} and to {3} on {4}",
           by_attribute ? "it" : text("'{0}' ({1})", widest->name, widest->type.spelling),
           user.align, record.check.user.name, kernel.align, record.check.kernel.name);
  const Member& last = kernel.members.back();
  const bool is_union =
      field ? field->right->member->type.kind == TypeKind::Union : record.kernel->is_union;
  const std::uint64_t padded = std::max(on_user, on_kernel);
  finding.advice = is_union ? text("add a member of {0} bytes", padded / 8)
                            : text("add {0} bytes of explicit padding {1} '{2}'",
                                   (padded - end) / 8, last.type.is_flexible() ? "before" : "after",
                                   last.name.empty() ? "the last member" : last.name);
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
    if (kernel.type.is_array() && user.type.element_bits != kernel.type.element_bits &&
        !record.has_shifting_error) {
      record.report(
          "array-stride", Level::Error, &field,
          text("each element of {0} is {1}", record.quote(field),
               record.check.contrast_sizes(user.type.element_bits, kernel.type.element_bits)));
      record.has_shifting_error = true;
    }
  }
  check_tail(record, nullptr, extent_of(*record.user), extent_of(*record.kernel));
}

}  // namespace abiparity
