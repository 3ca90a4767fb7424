// The small cures of compat code that is nearly right: a number with the wrong direction, a twin's
// member of the wrong type, and a member that a converter drops or changes.

#pragma once

#include "mend/plan.hpp"
#include "mend/source_text.hpp"

namespace abiparity::mend {

/// Those worth a try, the smallest first.
std::vector<Repair> repairs_for(const CallFacts& facts, const Abi& kernel, SourceTexts& texts);

}  // namespace abiparity::mend
