// The 64-bit positions that a ring's reader shares with the kernel.
//
// A 32-bit program loads them half by half. A plain 64-bit load would tear, and a 64-bit atomic
// may be a compare-and-swap, which faults on a read-only mapping, or a lock in libatomic, which
// the kernel knows nothing of.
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
/// The kernel masks a data tail to the ring's size, but stops a trace at a torn AUX tail, so the
/// store is whole wherever the CPU can do that. Only writable mappings have a tail.
inline void store_position(std::uint64_t& position, std::uint64_t value) {
#ifdef __GCC_HAVE_SYNC_COMPARE_AND_SWAP_8
  // Stating the alignment keeps Clang for i386 from calling libatomic.
  using Aligned [[gnu::aligned(8)]] = std::uint64_t;
  __atomic_store_n(static_cast<Aligned*>(&position), value, __ATOMIC_RELEASE);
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
