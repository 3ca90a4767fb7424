// A finding as it stands on each of its pairs or ABIs alone.

#pragma once

#include <string>
#include <vector>

#include "model/finding.hpp"

namespace abiparity {

struct FindingView {
  std::string scope;
  /// Only the faults and occurrences of that scope, led by the first fault that holds there.
  Finding finding;
};

std::vector<FindingView> views_of(const Finding& finding);

/// Each of the finding's rules, with only its faults. Empty if it has just one.
std::vector<Finding> parts_by_rule(const Finding& finding);

}  // namespace abiparity
