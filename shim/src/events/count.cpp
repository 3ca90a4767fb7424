#include "pmu64/count.hpp"

#include <limits>

namespace pmu64 {

std::uint64_t scale(std::uint64_t value, std::uint64_t numerator,
                    std::uint64_t denominator) noexcept {
  if (denominator == 0) return 0;
  std::uint64_t low = 0;
  if (!__builtin_mul_overflow(value, numerator, &low)) return low / denominator;

  // 32-bit targets have no __int128, so the product's high word is made of 32-bit pieces.
  constexpr std::uint64_t half = 0xffff'ffff;
  const std::uint64_t first =
      (value >> 32) * (numerator & half) + (((value & half) * (numerator & half)) >> 32);
  const std::uint64_t second = (value & half) * (numerator >> 32) + (first & half);
  std::uint64_t high = (value >> 32) * (numerator >> 32) + (first >> 32) + (second >> 32);
  if (high >= denominator) return std::numeric_limits<std::uint64_t>::max();

  // Long division: `high` is the remainder, and the quotient is shifted into `low`.
  for (int bit = 0; bit < 64; ++bit) {
    const bool carry = (high >> 63) != 0;
    high = high << 1 | low >> 63;
    low <<= 1;
    if (carry || high >= denominator) {
      high -= denominator;
      low |= 1;
    }
  }
  return low;
}

}  // namespace pmu64
