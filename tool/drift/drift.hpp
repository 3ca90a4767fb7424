// The rules of `drift`: whether programs built against one version of an interface still work
// with the next.

#pragma once

#include <vector>

#include "model/finding.hpp"

namespace abiparity {

/// Judges every change from `before` to `after`, which hold the same ABIs in the same order.
/// Gives one finding a change, merged across ABIs and sorted. `only_flags_differ`: both are one
/// library's headers, and every type in them counts as one that calls reach.
std::vector<Finding> drift(const std::vector<Interface>& before,
                           const std::vector<Interface>& after, bool only_flags_differ = false);

/// fold_by_subject, except that a new mismatch stays a finding of its own.
std::vector<Finding> fold_changes(std::vector<Finding> findings);

}  // namespace abiparity
