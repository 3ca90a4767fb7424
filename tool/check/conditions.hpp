// Findings that say that a header's meaning rests on a choice that the run leaves open. `mirror`
// and `gen` make them too, since they can serve only one reading.

#pragma once

#include "compare/readings.hpp"

namespace abiparity {

/// The finding undefined-condition. `at` needs only its scope and sides.
Finding doubt_about(const OpenCondition& condition, Occurrence at);

/// Turns what was found in another reading into undefined-condition, where `is_doubt` says so.
std::vector<Finding> with_doubts(std::vector<Finding> findings,
                                 llvm::function_ref<bool(const Occurrence&)> is_doubt);

}  // namespace abiparity
