// The numbers and names that differ between the two sides of an occurrence, free of any sentence.
// JSON reports list them, and a drift baseline knows a change by them.

#pragma once

#include <map>
#include <string>

#include "model/finding.hpp"

namespace abiparity {

/// Such as "bit_size" -> {"32", "64"}. A side that lacks the thing has "". Baselines store these
/// keys and spellings, so they must stay.
using Figures = std::map<std::string, std::pair<std::string, std::string>>;

Figures figures_of(const Occurrence& occurrence);

/// Those that do not differ too, and some more that only a baseline of schema 1 states.
Figures every_figure_of(const Occurrence& occurrence);

}  // namespace abiparity
