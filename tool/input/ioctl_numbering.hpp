// Some architectures number the common ioctls otherwise than x86 and Arm do. This gives the common
// number for one of theirs, so that what is known of the kernel's cores is written once.

#pragma once

#include <cstdint>
#include <string>

namespace abiparity {

/// The keys of abi-specs/kernel/architectures.yaml.
struct IoctlNumbering {
  bool has_three_directions = false;
  std::string file_numbers;
  std::string terminal_numbers;

  /// All of a terminal's own calls give one of them. 0 stands for a number that has no meaning
  /// here.
  std::uint32_t generic(std::uint32_t number) const;
};

}  // namespace abiparity
