// The rules about a spec's roles: members that hold an address, a counter or a bitmask, and so
// must be 64-bit words on every side.

#pragma once

#include <vector>

#include "model/claims.hpp"
#include "model/finding.hpp"

namespace abiparity {

/// Holds members to their roles on both sides of every pair. A role that names no member
/// is a finding too, so that a rename cannot switch the check off.
std::vector<Finding> check_roles(const std::vector<RoleClaim>& claims,
                                 const std::vector<Interface>& interfaces,
                                 const std::vector<SidePair>& pairs, bool covers_spec);

}  // namespace abiparity
