// Judges one value of a copy against what the original has in the same bytes. The honest habits
// of bindings are all here: words for bit-fields, one view of a union, bytes for what is opaque.

#pragma once

#include <optional>

#include "mirror/cells.hpp"
#include "model/facts/mirror.hpp"

namespace abiparity {

struct ValueFault {
  MirrorFault::Kind kind = MirrorFault::Kind::Width;
  const MatchedField* original = nullptr;
};

struct ValueJudge {
  const Cells& copy;
  const Cells& original;
  /// The original's fields, and its whole extent if it is itself a union.
  const std::vector<MatchedField>& original_fields;
  std::optional<BitRange> whole_union;
  bool big_endian = false;

  /// For two members whose names say that they are the same, and whose bytes overlap.
  std::optional<ValueFault> by_name(const Cell& mine, const Cell& theirs) const;
  /// For a value of the copy that has no such partner.
  std::optional<ValueFault> by_place(const Cell& mine) const;

 private:
  std::optional<ValueFault> in_same_bytes(const Cell& mine, const Cell& theirs) const;
  std::optional<ValueFault> in_other_width(const Cell& mine, const Cell& theirs,
                                           bool is_named) const;
  std::optional<ValueFault> against_named_view(const Cell& mine,
                                               const std::vector<const Cell*>& theirs) const;
  bool is_honest_habit(const Cell& mine, const std::vector<const Cell*>& theirs) const;
  bool is_low_part(BitRange part, BitRange whole) const;
  bool is_rightly_named_half(const Cells& side, const Cell& half, BitRange whole) const;
};

}  // namespace abiparity
