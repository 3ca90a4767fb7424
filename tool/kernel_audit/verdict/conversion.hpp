// Tells from two runs whether the kernel converts a 32-bit program's bytes, and through which twin.

#pragma once

#include "kernel_audit/verdict/reading.hpp"

namespace abiparity::audit {

/// The first struct that a run takes a region for, other than those that `unlike` takes it for.
const Sighting* record_at_start(const RegionUse& use, const RegionUse* unlike = nullptr);

/// A copy that the 32-bit run makes just as the native one does, of bytes that differ.
const symbolic::Move* unconverted_copy(const RegionLayout& region, const RegionUse& native,
                                       const RegionUse& compat, std::optional<bool> is_write);

enum class Conversion : std::uint8_t {
  /// Nothing differs that would need it.
  Needless,
  /// The 32-bit caller's bytes are copied as the 64-bit caller's are.
  None,
  Own,
};

Conversion conversion_in(symbolic::World& world, const Reading& reading,
                         const symbolic::Trace& native, const symbolic::Trace& compat);

}  // namespace abiparity::audit
