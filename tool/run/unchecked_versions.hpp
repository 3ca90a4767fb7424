// Some headers that one version lacks or cannot parse are no gap in a comparison of versions.
// This takes those off the list of what is unchecked.

#pragma once

#include "model/interface.hpp"

namespace abiparity {

/// With `share_paths`, both are versions of the same paths, so one that a side lacks was added or
/// removed. What stays unchecked on one side alone then says which.
void settle_unchecked(Interface& before, Interface& after, bool share_paths);

}  // namespace abiparity
