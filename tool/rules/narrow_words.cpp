// Rules about words of two widths that take up the same room: word-order and padded-pointer.

#include "rules/record_comparison.hpp"

namespace abiparity {
namespace {

bool is_word(const Type& type) {
  return type.kind == TypeKind::Integer || type.kind == TypeKind::Pointer;
}

/// Whether the author wrote out padding over `range`, beside the word on its narrow side.
bool is_filled(const Record& narrow_side, BitRange range) {
  const auto covers = [&](BitRange filler) {
    return filler.begin <= range.begin && range.end <= filler.end;
  };
  return llvm::any_of(narrow_side.unnamed_bits, covers) ||
         llvm::any_of(flatten(narrow_side), [&](const Field& other) {
           return other.is_leaf() && is_padding_name(other.path) &&
                  covers({other.member->bit_offset, other.member->bit_end()});
         });
}

bool is_in_union_of_one_size(const RecordComparison& record, const FieldPair& field) {
  if (!field.left->in_union || !field.right->in_union) return false;
  const auto room = [](const Field& side, const Record& whole) {
    return side.parent ? side.parent->type.element_bits : whole.size * 8;
  };
  // A larger union may differ for reasons of its own; the word has its room all the same.
  return std::min(room(*field.left, *record.user), room(*field.right, *record.kernel)) >=
         std::max(field.left->member->bit_size, field.right->member->bit_size);
}

}  // namespace

bool check_word_order(RecordComparison& record, const FieldPair& field) {
  const Member& user = *field.left->member;
  const Member& kernel = *field.right->member;
  if (user.type.kind != TypeKind::Integer || kernel.type.kind != TypeKind::Integer) return false;
  if (user.bit_size != kernel.bit_size || kernel.bit_size == 0) return false;
  // Rows of two lengths are more than a matter of word order.
  if (user.type.extents.size() > 1 && kernel.type.extents.size() > 1 &&
      user.type.extents.front() != kernel.type.extents.front()) {
    return false;
  }
  if (!record.check.kernel.big_endian) return true;

  const std::uint64_t narrow = std::min(user.type.element_bits, kernel.type.element_bits);
  const std::uint64_t wide = std::max(user.type.element_bits, kernel.type.element_bits);
  Finding& finding =
      record.report("word-order", Level::Error, &field,
                    text("{0} has its bits in another order on {1} than on {2}",
                         record.quote(field), record.check.user.name, record.check.kernel.name));
  finding.cause =
      text("its words are {0}, and big-endian: bit 3 on one side is bit {1} on the other",
           record.check.contrast_sizes(user.type.element_bits, kernel.type.element_bits),
           3 + wide - narrow);
  finding.advice = "make it an array of __u64, or of __u32, on every ABI";
  return true;
}

bool check_padded_pointer(RecordComparison& record, const FieldPair& field) {
  const Member& user = *field.left->member;
  const Member& kernel = *field.right->member;
  if (!is_word(user.type) || !is_word(kernel.type)) return false;
  if (user.type.is_array() || kernel.type.is_array()) return false;
  const bool user_is_narrow = user.bit_size < kernel.bit_size;
  const Member& narrow = user_is_narrow ? user : kernel;
  const Member& wide = user_is_narrow ? kernel : user;
  const Record& narrow_side = user_is_narrow ? *record.user : *record.kernel;
  const std::uint64_t rest = wide.bit_size - narrow.bit_size;

  const bool in_union = is_in_union_of_one_size(record, field);
  const bool at_start =
      in_union || (narrow.bit_offset == wide.bit_offset &&
                   is_filled(narrow_side, {narrow.bit_end(), narrow.bit_end() + rest}));
  const bool at_end = !in_union && narrow.bit_end() == wide.bit_end() &&
                      is_filled(narrow_side, {wide.bit_offset, narrow.bit_offset});
  if (!at_start && !at_end) return false;
  // Padding that both sides have makes up for nothing.
  if (!in_union && record.moves_what_follows(field)) return false;

  const bool in_low_half = record.check.kernel.big_endian ? at_end : at_start;
  const std::string& narrow_abi = (user_is_narrow ? record.check.user : record.check.kernel).name;
  const std::string& wide_abi = (user_is_narrow ? record.check.kernel : record.check.user).name;
  Finding& finding = record.report(
      "padded-pointer", in_low_half ? Level::Warning : Level::Error, &field,
      in_low_half ? text("{0} agrees on {1} and {2} only while the {3} bytes beside it are zero",
                         record.quote(field), narrow_abi, wide_abi, rest / 8)
                  : text("{0} on {1} lies in the upper half of what {2} reads", record.quote(field),
                         narrow_abi, wide_abi));
  finding.cause = text("it is {0}, and {1} makes up only the size",
                       record.check.contrast_sizes(user.bit_size, kernel.bit_size),
                       in_union ? "the union" : "the padding");
  finding.advice =
      text("declare it as {0} alone{1}", fixed_width_for(wide.type),
           wide.type.kind == TypeKind::Pointer ? ", and cast the pointer through uintptr_t" : "");
  record.placed.insert(&kernel);
  return true;
}

}  // namespace abiparity
