// The 64-bit positions that a ring's reader shares with the kernel.
//
// A 32-bit program touches them half by half. A plain 64-bit access would tear, and a 64-bit
// atomic may be a compare-and-swap, which faults on a read-only mapping, or a lock in libatomic,
// which the kernel knows nothing of.
#pragma once

#include <bit>
#include <cstdint>

namespace pmu64 {

using PositionHalf [[gnu::may_alias]] = std::uint32_t;
inline constexpr int low_half = std::endian::native == std::endian::little ? 0 : 1;
inline constexpr int high_half = 1 - low_half;

/// Acquire: pairs with the kernel's write barrier between storing the data and storing the head.
inline std::uint64_t load_position(const std::uint64_t& position) {
#if UINTPTR_MAX > UINT32_MAX
  return __atomic_load_n(&position, __ATOMIC_ACQUIRE);
#else
  const auto* halves = reinterpret_cast<const PositionHalf*>(&position);
  for (;;) {
    const std::uint32_t high = __atomic_load_n(halves + high_half, __ATOMIC_ACQUIRE);
    const std::uint32_t low = __atomic_load_n(halves + low_half, __ATOMIC_ACQUIRE);
    if (high == __atomic_load_n(halves + high_half, __ATOMIC_ACQUIRE)) {
      return std::uint64_t{high} << 32 | low;
    }
  }
#endif
}

/// Release: pairs with the kernel's control dependency between loading the tail and storing data.
/// The kernel masks the tail to the ring's size, so the moment between the halves is harmless.
inline void store_position(std::uint64_t& position, std::uint64_t value) {
#if UINTPTR_MAX > UINT32_MAX
  __atomic_store_n(&position, value, __ATOMIC_RELEASE);
#else
  auto* halves = reinterpret_cast<PositionHalf*>(&position);
  __atomic_store_n(halves + high_half, static_cast<std::uint32_t>(value >> 32), __ATOMIC_RELEASE);
  __atomic_store_n(halves + low_half, static_cast<std::uint32_t>(value), __ATOMIC_RELEASE);
#endif
}

/// The bytes from `from` up to `to`. A 32-bit kernel's positions have no high half, and wrap.
inline std::uint64_t distance_between(std::uint64_t from, std::uint64_t to) {
  const bool may_have_wrapped = ((from | to) >> 32) == 0;
  return may_have_wrapped ? static_cast<std::uint32_t>(to - from) : to - from;
}

}  // namespace pmu64
