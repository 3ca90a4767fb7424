#pragma once

#include <vector>

#include "policy/policy.hpp"

namespace abiparity {

inline constexpr const char* role_rules[] = {"role-width", "role-alignment", "unmatched-role"};

/// Holds members to their roles on both sides of every pair. A role that names no member
/// is a finding too, so that a rename cannot switch the check off.
std::vector<Finding> check_roles(const std::vector<RoleClaim>& claims,
                                 const std::vector<Interface>& interfaces,
                                 const std::vector<AbiPair>& pairs, const Coverage& coverage);

}  // namespace abiparity
