#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/record.hpp"

namespace abiparity {

/// A named member at any depth. Unlike a Field, it may lie inside a member of named type, so that
/// members can be followed into and out of a wrapper.
struct Slot {
  std::string path;
  const Member* member = nullptr;
  /// In bits from the start of the outermost record.
  std::uint64_t begin = 0;
  /// The member of the record itself that holds it, for its line.
  const Member* shown_at = nullptr;
  /// It belongs to the new version.
  bool is_new = false;
  bool in_union = false;
  /// It, or something around it, is named as unused space.
  bool is_padding = false;
  /// Its members have slots of their own, which follow it.
  bool is_open = false;
  /// The same member on the other side.
  const Slot* partner = nullptr;

  std::uint64_t bits() const { return member->bit_size; }
  std::uint64_t end() const { return begin + bits(); }
  bool same_place(const Slot& other) const { return begin == other.begin && end() == other.end(); }
  bool overlaps(const Slot& other) const { return begin < other.end() && other.begin < end(); }
  /// A value that programs read or write, as opposed to a wrapper or unused space.
  bool holds_data() const { return !is_open && !is_padding; }
};

/// Two versions of a record in source order, with each member linked to what became of it: by
/// path, else by its own name, else by its place. Unused space has no partner.
struct SlotPairs {
  SlotPairs(const Record& old_record, const Record& new_record);
  SlotPairs(const SlotPairs&) = delete;
  SlotPairs& operator=(const SlotPairs&) = delete;

  std::vector<Slot> before;
  std::vector<Slot> after;
};

}  // namespace abiparity
