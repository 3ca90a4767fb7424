// The rules of `check`: what a program and a kernel would misread of each other, given what
// each side makes of the same headers.

#pragma once

#include <vector>

#include "model/finding.hpp"

namespace abiparity {

struct CheckOptions {
  /// Also report implicit padding.
  bool strict = false;
  /// The records that a spec calls copies of a 32-bit layout.
  std::vector<std::string> twins;
};

/// Runs the cross-ABI rules on the main reading. Gives one finding a fault, merged across pairs and
/// sorted. `interfaces` must hold every side of the pairs.
std::vector<Finding> check(const std::vector<Interface>& interfaces,
                           const std::vector<SidePair>& pairs, const CheckOptions& options = {});

/// The same, in every reading that both sides may be built with.
std::vector<Finding> check_every_reading(const std::vector<Interface>& interfaces,
                                         const std::vector<SidePair>& pairs,
                                         const CheckOptions& options = {});

}  // namespace abiparity
