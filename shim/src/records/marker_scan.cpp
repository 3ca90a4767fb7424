// Finds the context markers in a callchain, several entries at a time.
#include "pmu64/sample_parts.hpp"

#if defined(__i386__) || defined(__x86_64__)
#include <emmintrin.h>
#endif

namespace pmu64 {
namespace {

constexpr std::uint32_t block_entries = 8;

[[gnu::noinline]] std::uint32_t scan_one_by_one(const std::byte* entries, std::uint32_t from,
                                                std::uint32_t count, std::endian order) {
  while (from < count &&
         load<std::uint64_t>(entries + std::size_t{from} * 8, order) < wire::context::max)
    ++from;
  return from;
}

// Bits 16 to 31 of a marker are all set, as those of hardly any address are, the kernel's included.
// So these look at them alone, and leave the verdict to scan_one_by_one().
#if defined(__i386__) || defined(__x86_64__)

#define PMU64_WITH_VECTORS [[gnu::target("sse2")]]

bool has_vectors() { return sizeof(long) == 8 || __builtin_cpu_supports("sse2"); }

PMU64_WITH_VECTORS inline bool may_hold_marker(const std::byte* block) {
  const auto* pairs = reinterpret_cast<const __m128i*>(block);
  const __m128i ones = _mm_set1_epi16(-1);
  const __m128i found = (_mm_cmpeq_epi16(_mm_loadu_si128(pairs), ones) |
                         _mm_cmpeq_epi16(_mm_loadu_si128(pairs + 1), ones)) |
                        (_mm_cmpeq_epi16(_mm_loadu_si128(pairs + 2), ones) |
                         _mm_cmpeq_epi16(_mm_loadu_si128(pairs + 3), ones));
  return (_mm_movemask_epi8(found) & 0x0c0c) != 0;
}

#else

#define PMU64_WITH_VECTORS

bool has_vectors() { return true; }

// Without branches, so that a compiler can use whatever vectors the target has.
bool may_hold_marker(const std::byte* block) {
  constexpr std::size_t offset = std::endian::native == std::endian::little ? 2 : 4;
  bool found = false;
  for (std::size_t entry = 0; entry < block_entries; ++entry)
    found |= load<std::uint16_t>(block + entry * 8 + offset) == 0xffff;
  return found;
}

#endif

// The last block overlaps the one before it, so that none reads past the end.
PMU64_WITH_VECTORS std::uint32_t scan_blocks(const std::byte* entries, std::uint32_t count) {
  const std::uint32_t last = count - block_entries;
  std::uint32_t at = 0;
  for (; at < last; at += block_entries) {
    if (may_hold_marker(entries + std::size_t{at} * 8))
      return scan_one_by_one(entries, at, count, std::endian::native);
  }
  return may_hold_marker(entries + std::size_t{last} * 8)
             ? scan_one_by_one(entries, at, count, std::endian::native)
             : count;
}

#undef PMU64_WITH_VECTORS

}  // namespace

std::uint32_t frames_before_marker(const std::byte* entries, std::uint32_t count,
                                   std::endian order) noexcept {
  if (count < block_entries || order != std::endian::native || !has_vectors()) [[unlikely]] {
    return scan_one_by_one(entries, 0, count, order);
  }
  return scan_blocks(entries, count);
}

}  // namespace pmu64
