// One side of a matched record as the values that lie in its bytes. A copy may name, nest and
// group its members otherwise than the original, so what has no partner is judged by these.

#pragma once

#include <vector>

#include "compare/member_match.hpp"

namespace abiparity {

/// A member that is not opened; in an array of records, once for each element.
struct Cell {
  const MatchedField* field = nullptr;
  BitRange range;
  /// It lies in an element after the first.
  bool is_repeat = false;
  /// It stands for the later elements of an array that has the same shape on both sides.
  bool is_rest = false;

  const Type& type() const { return field->member->type; }
  std::uint64_t bits() const { return range.end - range.begin; }
  bool is_padding() const { return field->is_padding; }
  bool is_bit_field() const { return field->member->is_bit_field; }
  /// Bytes that stand for something that this side does not spell out.
  bool is_opaque() const { return is_rest || (type().is_array() && type().element_bits == 8); }
  /// A value that every user of the record has, as opposed to padding or one view of a union.
  bool is_required() const { return !is_padding() && !field->under_union; }
};

inline bool contains(BitRange outer, BitRange inner) {
  return outer.begin <= inner.begin && inner.end <= outer.end;
}

class Cells {
 public:
  explicit Cells(const std::vector<MatchedField>& fields);

  /// Those with a size, in source order within each element.
  const std::vector<Cell>& all() const { return cells_; }
  /// False if an array had too many elements to list.
  bool is_whole() const { return is_whole_; }

  std::vector<const Cell*> overlapping(BitRange range) const;
  /// Whether the cells that `counts` accepts leave no gap in the range.
  bool cover(BitRange range, llvm::function_ref<bool(const Cell&)> counts) const;

 private:
  std::vector<Cell> cells_;
  bool is_whole_ = true;
};

}  // namespace abiparity
