// A snapshot names its headers, and does not say where they lie. An annotation needs a path.

#pragma once

#include "model/finding.hpp"

namespace abiparity {

/// Gives each finding that stands in a snapshot's header the path that the header has, or would
/// have, in the other version.
void place_snapshot_findings(std::vector<Finding>& findings);

}  // namespace abiparity
