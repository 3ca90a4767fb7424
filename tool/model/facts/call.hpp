// What can be found about a call into a driver. The facts themselves are in model/call.hpp, since
// a report holds them for calls that work, too.

#pragma once

#include "model/call.hpp"
#include "model/finding.hpp"

namespace abiparity {

FactsPtr facts_of(CallFacts facts);

}  // namespace abiparity
