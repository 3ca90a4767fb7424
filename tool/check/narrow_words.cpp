// Rules about words of two widths that take up the same room: word-order and padded-pointer.

#include "check/record_comparison.hpp"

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
           return other.is_leaf() && other.is_padding &&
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

  record.report(RuleId::WordOrder, Level::Error, &field, fact::WordOrder{});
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
  record.report(RuleId::PaddedPointer, in_low_half ? Level::Warning : Level::Error, &field,
                fact::PaddedWord{in_union, in_low_half});
  record.placed.insert(&kernel);
  return true;
}

}  // namespace abiparity
