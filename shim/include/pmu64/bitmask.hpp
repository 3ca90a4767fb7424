// A fixed-size set of bits that means the same on every ABI. OverflowSampler picks counters with
// it, and programs may put it in structs that they share with a kernel.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <stdexcept>

#include "pmu64/export.hpp"

namespace pmu64 {

/// N bits in u64 words: bit i is `words[i / 64] >> i % 64 & 1` on every word size and byte order,
/// which a bitmap of `unsigned long` is not. A plain struct, so it can be part of a WireStruct.
template <std::uint32_t N>
struct alignas(8) Bitmask {
  static_assert(N > 0);
  std::array<std::uint64_t, (N + 63) / 64> words{};

  static constexpr Bitmask of(std::initializer_list<std::uint32_t> bits) {
    Bitmask mask;
    for (const std::uint32_t bit : bits) mask.set(bit);
    return mask;
  }

  static constexpr std::uint32_t size() { return N; }

  /// Throws std::out_of_range for a bit from N up.
  constexpr Bitmask& set(std::uint32_t bit, bool value = true) {
    const std::uint64_t selected = std::uint64_t{1} << bit % 64;
    std::uint64_t& word = words.at(bit < N ? bit / 64 : words.size());
    word = value ? word | selected : word & ~selected;
    return *this;
  }
  constexpr Bitmask& reset(std::uint32_t bit) { return set(bit, false); }
  constexpr bool test(std::uint32_t bit) const {
    return bit < N && ((words[bit / 64] >> bit % 64) & 1) != 0;
  }

  constexpr std::uint32_t count() const {
    std::uint32_t total = 0;
    for (const std::uint64_t word : words) total += std::popcount(word);
    return total;
  }
  constexpr bool any() const { return next(0) != N; }

  /// The first set bit from `bit` up, or N: `for (i = m.next(0); i < N; i = m.next(i + 1))`.
  constexpr std::uint32_t next(std::uint32_t bit) const {
    for (; bit < N; bit = (bit / 64 + 1) * 64) {
      const std::uint64_t rest = words[bit / 64] >> bit % 64;
      if (rest == 0) continue;
      bit += std::countr_zero(rest);
      break;
    }
    return bit < N ? bit : N;
  }

  constexpr Bitmask operator|(const Bitmask& other) const {
    return combined(other, [](auto a, auto b) { return a | b; });
  }
  constexpr Bitmask operator&(const Bitmask& other) const {
    return combined(other, [](auto a, auto b) { return a & b; });
  }
  constexpr Bitmask operator^(const Bitmask& other) const {
    return combined(other, [](auto a, auto b) { return a ^ b; });
  }
  constexpr Bitmask operator~() const {
    Bitmask result = combined(*this, [](auto a, auto /*same*/) { return ~a; });
    result.words.back() &= ~std::uint64_t{0} >> (64 - N % 64) % 64;
    return result;
  }
  constexpr bool operator==(const Bitmask&) const = default;

 private:
  template <class Operation>
  constexpr Bitmask combined(Bitmask other, Operation operation) const {
    for (std::uint32_t i = 0; i < words.size(); ++i)
      other.words[i] = operation(words[i], other.words[i]);
    return other;
  }
};

}  // namespace pmu64
