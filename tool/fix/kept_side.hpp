// A fix must leave one side of each pair as it is, since that side's layout is the one to reach.

#pragma once

#include "model/side.hpp"

namespace abiparity {

/// The 64-bit side, or else the kernel.
inline const SidePtr& kept_side(const SidePair& pair) {
  const auto width = [](const Side& it) {
    return std::pair(it.abi->pointer_bits, it.abi->long_bits);
  };
  return width(*pair.user) > width(*pair.kernel) ? pair.user : pair.kernel;
}

inline const SidePtr& moved_side(const SidePair& pair) {
  return kept_side(pair) == pair.user ? pair.kernel : pair.user;
}

}  // namespace abiparity
