// The direction in an ioctl's number, which some architectures encode in their own way.

#pragma once

#include <llvm/ADT/STLExtras.h>

#include "model/abi.hpp"

namespace abiparity {

struct IoctlDirection {
  bool copies_in = false;
  bool copies_out = false;

  IoctlDirection(std::uint32_t number, const Abi& abi) {
    // These kernels have three direction bits, where the others have two in the opposite order.
    const bool has_three_bits = llvm::is_contained({"powerpc", "mips", "sparc"}, abi.arch);
    copies_in = number >> (has_three_bits ? 31 : 30) & 1;
    copies_out = number >> (has_three_bits ? 30 : 31) & 1;
  }

  const char* macro() const {
    if (copies_in) return copies_out ? "_IOWR" : "_IOW";
    return copies_out ? "_IOR" : "_IO";
  }
};

}  // namespace abiparity
