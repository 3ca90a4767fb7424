// A record's members as one flat list, and the holes between them. Rules, reports and fixes
// all walk a record this way.

#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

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
  /// The struct or union member that holds it; null at the top.
  const Member* parent = nullptr;
  /// The member of the outermost record under which it stands, for its line.
  const Member* shown_at = nullptr;
  /// In bits from the start of the outermost record.
  std::uint64_t begin = 0;
  /// Where it would start if it needed no alignment.
  std::uint64_t earliest_bit = 0;
  /// Its parent is a union; its parent or anything around that is.
  bool in_union = false;
  bool under_union = false;
  /// It, or something around it, is padding, even if only doubtfully.
  bool is_padding = false;
  /// Its members are fields of their own, which follow it.
  bool is_open = false;

  std::uint64_t bits() const { return member->bit_size; }
  std::uint64_t end() const { return begin + bits(); }
  BitRange range() const { return {begin, end()}; }
  bool overlaps(const Field& other) const { return begin < other.end() && other.begin < end(); }
  bool is_leaf() const { return !is_open; }
  /// A value that programs read or write, as opposed to a wrapper or unused space.
  bool holds_data() const { return !is_open && !is_padding; }
};

/// The inside of a record, or of a member that is a struct or union.
struct Contents {
  const std::vector<Member>* members = nullptr;
  bool is_union = false;
  /// The Member::bit_offset at which it starts.
  std::uint64_t start = 0;
};

Contents contents_of(const Record& record);
Contents contents_of(const Member& aggregate);

/// Every member in source order. A struct or union that `should_open` accepts is followed by its
/// own members; it is told how many fields there are so far.
std::vector<Field> flatten(Contents contents,
                           llvm::function_ref<bool(const Field&, std::size_t)> should_open);

/// The same, opening each struct or union whose type has no name.
std::vector<Field> flatten(const Record& record);

/// The bits that no member covers, the tail included. A named record inside counts as solid.
std::vector<BitRange> holes(const Record& record);

/// "8..12" in bytes, or "8:3..8:5" in bytes and bits.
std::string describe_range(BitRange range);

}  // namespace abiparity
