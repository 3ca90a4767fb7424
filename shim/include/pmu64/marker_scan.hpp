// Finds the context markers in a callchain, several entries at a time. For Callchain's own use.
// It is inline because a call into the library would cost as much as scanning a short callchain.
#pragma once

#if defined(__i386__) || defined(__x86_64__)
#include <emmintrin.h>
#endif

// An i386 program may have to run without SSE2, so there the scan is a call that has_vectors()
// guards.
#ifdef __i386__
#define PMU64_WITH_VECTORS [[gnu::target("sse2"), gnu::regparm(2)]]
#else
#define PMU64_WITH_VECTORS
#endif

#include "pmu64/bytes.hpp"
#include "pmu64/wire.hpp"

namespace pmu64::detail {

inline constexpr std::ptrdiff_t block_bytes = 64;

// Bits 16 to 31 of a marker are all set, as those of hardly any address are, the kernel's included.
// This looks at them alone, so it never misses a marker but may suspect one wrongly.
PMU64_WITH_VECTORS inline bool may_hold_marker(const std::byte* block) {
#if defined(__i386__) || defined(__x86_64__)
  const auto* pairs = reinterpret_cast<const __m128i*>(block);
  const __m128i highest =
      _mm_max_epu8(_mm_max_epu8(_mm_loadu_si128(pairs), _mm_loadu_si128(pairs + 1)),
                   _mm_max_epu8(_mm_loadu_si128(pairs + 2), _mm_loadu_si128(pairs + 3)));
  return (_mm_movemask_epi8(_mm_cmpeq_epi16(highest, _mm_set1_epi16(-1))) & 0x0c0c) != 0;
#else
  // Without branches, so that a compiler can use whatever vectors the target has.
  constexpr std::ptrdiff_t offset = std::endian::native == std::endian::little ? 2 : 4;
  bool found = false;
  for (std::ptrdiff_t entry = 0; entry < block_bytes; entry += 8)
    found |= load<std::uint16_t>(block + entry + offset) == 0xffff;
  return found;
#endif
}

inline const std::byte* find_marker_one_by_one(const std::byte* next, const std::byte* end,
                                               std::endian order) {
  while (next != end && load<std::uint64_t>(next, order) < wire::context::max) next += 8;
  return next;
}

PMU64_WITH_VECTORS inline const std::byte* find_marker_by_blocks(const std::byte* next,
                                                                 const std::byte* end) {
  if (end - next >= block_bytes) {
    // The last block overlaps the one before it, so that none reads past the end.
    const std::byte* const last = end - block_bytes;
    while (next < last && !may_hold_marker(next)) next += block_bytes;
    if (next >= last && !may_hold_marker(last)) return end;
  }
  return find_marker_one_by_one(next, end, std::endian::native);
}

inline bool has_vectors() {
#if defined(__i386__) && !defined(__SSE2__)
  return __builtin_cpu_supports("sse2");
#else
  return true;
#endif
}

/// The first marker among those entries, or `end`.
inline const std::byte* find_marker(const std::byte* next, const std::byte* end,
                                    std::endian order) {
  if (order == std::endian::native && has_vectors()) [[likely]] {
    return find_marker_by_blocks(next, end);
  }
  return find_marker_one_by_one(next, end, order);
}

}  // namespace pmu64::detail

#undef PMU64_WITH_VECTORS
