// `drift` in the other readings of its headers (model/reading.hpp).

#pragma once

#include "model/finding.hpp"

namespace abiparity {

/// As drift(). A version that has only one reading, such as debug information, is compared with the
/// other's main one. The interfaces are as they were afterwards.
std::vector<Finding> drift_in_every_reading(std::vector<Interface>& before,
                                            std::vector<Interface>& after, bool only_flags_differ);

/// The branches that do not compile, in files that have changed.
std::vector<Unchecked> unread_branches(const std::vector<Interface>& before,
                                       const std::vector<Interface>& after);

}  // namespace abiparity
