// Rules and policy take the constants that have no value one by one, so that waivers and baselines
// can name each. A report has one finding for each name that they lack.

#pragma once

#include "model/finding.hpp"

namespace abiparity {

/// The new finding's subject is the missing name, and it affects all the constants.
std::vector<Finding> fold_by_missing_name(std::vector<Finding> findings);

}  // namespace abiparity
