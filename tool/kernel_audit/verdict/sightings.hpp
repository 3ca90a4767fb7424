// The types that a run takes the program's bytes for. A buffer that is copied from or to the
// program counts as the program's bytes, and so does a copy of that.

#pragma once

#include "kernel_audit/symbolic/run.hpp"

namespace abiparity::audit {

struct Sighting {
  /// In the program's memory.
  std::int64_t offset = 0;
  const symbolic::View* view = nullptr;
  /// The size of the copy that starts with it, if one does.
  symbolic::Term copied = nullptr;
  /// The copy that it was seen through.
  const symbolic::Move* move = nullptr;
  /// Only a further copy within the kernel is taken for this type.
  bool is_copied_on = false;
};

/// What a run does with one region of the program's memory.
struct RegionUse {
  std::vector<Sighting> sightings;
  /// Views at a place that is not constant.
  std::vector<Sighting> shifted;
  struct Touch {
    const symbolic::Move* move = nullptr;
    std::int64_t offset = 0;
    bool is_write = false;
  };
  std::vector<Touch> touches;
};

using RegionUses = std::map<symbolic::ObjectId, RegionUse>;

/// Whether a size is a multiple of another by the way that it is worked out.
bool is_multiple(symbolic::Term size, std::uint64_t of, int depth = 0);

/// Whether the run takes or gives bytes in which it sees no type, or a record with an array of
/// numbers that has room for `size` bytes.
bool moves_plain_bytes(const RegionUses& uses, std::uint64_t size);

/// The result points into the trace.
RegionUses region_uses(symbolic::World& world, const symbolic::Trace& trace);

}  // namespace abiparity::audit
