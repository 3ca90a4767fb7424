// Where an ioctl's number holds the size of its argument, on every architecture.

#pragma once

#include <cstdint>

namespace abiparity {

inline constexpr unsigned ioctl_size_shift = 16;

/// The size has 14 bits. PowerPC, MIPS and SPARC take the highest for "no direction", so that one
/// counts only where the number has a direction.
constexpr std::uint32_t ioctl_size(std::uint64_t number) {
  const bool has_direction = (number & 0xc0000000) != 0;
  return number >> ioctl_size_shift & (has_direction ? 0x3fff : 0x1fff);
}

constexpr std::uint64_t without_ioctl_size(std::uint64_t number) {
  return number - (std::uint64_t{ioctl_size(number)} << ioctl_size_shift);
}

}  // namespace abiparity
