// Shares out what an umbrella declares among the headers that it is made of.

#pragma once

#include "input/header_set.hpp"

namespace abiparity {

/// One unit for each header of the set among the unit's files. What other files declare goes to the
/// first. A piece has the variants in which it differs.
std::vector<Unit> split_by_header(Unit whole, const HeaderSet& set);

}  // namespace abiparity
