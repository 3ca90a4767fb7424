#pragma once

#include <optional>

#include "drift/slots.hpp"
#include "drift/verdict.hpp"
#include "model/abi.hpp"

namespace abiparity {

/// Judges the members of one record, each by itself. Moves are judged together, in shifts.hpp.
struct MemberVerdicts {
  const Abi& abi;
  const Record& before;
  const Record& after;
  const SlotPairs& slots;

  /// For an old slot with a partner: a change of size, else of name, else of type.
  std::optional<Verdict> kept(const Slot& slot) const;
  /// For an old slot without one.
  std::optional<Verdict> removed(const Slot& slot) const;
  /// For a new slot without one, in a record where nothing else broke. Growth is not judged here.
  std::optional<Verdict> added(const Slot& slot) const;

 private:
  std::optional<Verdict> resized(const Slot& old_slot, const Slot& new_slot) const;
  std::optional<Verdict> retyped(const Slot& old_slot, const Slot& new_slot) const;
  bool was_unused(std::uint64_t begin, std::uint64_t end) const;
  std::string name_of(const Slot& slot) const;
};

/// Whether a kept member is of the same named record on both sides, which is compared by itself.
bool keeps_named_type(const Slot& slot);

/// "4 bytes", "3 bits".
std::string describe_bits(std::uint64_t bits);

}  // namespace abiparity
