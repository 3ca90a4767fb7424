// Some findings say that a part of a header could not be checked. Those that nothing accepts make
// the run incomplete, as a header that does not parse does.

#pragma once

#include "model/finding.hpp"

namespace abiparity {

/// After policy, and with one finding a fault.
void list_unchecked_parts(Report& report);

}  // namespace abiparity
