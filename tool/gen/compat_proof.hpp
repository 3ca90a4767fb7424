// Compiles generated compat code before anyone sees it, as each kernel side would.

#pragma once

#include "gen/compat.hpp"
#include "input/read_options.hpp"

namespace abiparity {

/// generate_compat(), less the records whose converters do not compile: those are listed as left.
/// Fails if anything else in the header does not.
Expected<CompatCode> generate_proven_compat(const std::vector<Interface>& interfaces,
                                            const std::vector<SidePair>& pairs,
                                            CompatOptions options, ReadOptions reading);

}  // namespace abiparity
