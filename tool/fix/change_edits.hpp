// Edits that may take the break out of a change between two versions, and keep what it adds.
// Nothing here is proven: run/drift_cures.hpp compares the versions again with each.

#pragma once

#include "model/finding.hpp"

namespace abiparity {

/// The least intrusive first. None where either version's source is not at hand.
std::vector<Cure> cures_to_try(const Finding& change);

}  // namespace abiparity
