#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "drift/slots.hpp"

namespace abiparity {

/// Members that moved for one reason.
struct Shift {
  enum class Cause : std::uint8_t {
    /// `culprit` is a new slot.
    Inserted,
    /// `culprit` is an old slot that was resized or removed.
    Changed,
    /// Nothing before them changed: order, alignment or packing did. `culprit` is the first.
    Itself,
  };
  Cause cause = Cause::Itself;
  const Slot* culprit = nullptr;
  /// Old slots, in order; never empty.
  std::vector<const Slot*> moved;
};

std::vector<Shift> find_shifts(const SlotPairs& slots);

/// "'a' to 'd' (4 members) move 8 bytes later", for each run that moves by one distance.
std::string describe_moves(const Shift& shift);

}  // namespace abiparity
