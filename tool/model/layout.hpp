#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/record.hpp"

namespace abiparity {

/// A member at any depth of one record.
struct Field {
  /// As C reaches it: "a", "u.b". An anonymous aggregate is named after its first member: "{a}".
  std::string path;
  const Member* member = nullptr;
  /// The inline aggregate that holds it; null at the top.
  const Member* parent = nullptr;
  /// Where it would start if it needed no alignment.
  std::uint64_t earliest_bit = 0;
  bool in_union = false;

  bool is_leaf() const { return !member->is_inline_aggregate(); }
};

/// Every member in source order, each inline aggregate before its own members.
std::vector<Field> flatten(const Record& record);

/// The bits that no member covers, the tail included. A named record inside counts as solid.
std::vector<BitRange> holes(const Record& record);

/// Whether a name marks unused space: pad, reserved, unused, spare, filler and the like.
bool is_padding_name(std::string_view name);

/// "8..12" in bytes, or "8:3..8:5" in bytes and bits.
std::string describe_range(BitRange range);

}  // namespace abiparity
