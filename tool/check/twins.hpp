// The rules about a spec's twins: records that are meant to have the layout of another.

#pragma once

#include <vector>

#include "model/claims.hpp"
#include "model/finding.hpp"

namespace abiparity {

/// `installed` holds the twins' system headers, for each of `interfaces` in turn.
/// Unless the run `covers_spec`, a twin whose records
/// or ABIs are not in it is passed over.
std::vector<Finding> check_twins(const std::vector<Twin>& twins,
                                 const std::vector<Interface>& interfaces,
                                 const std::vector<Interface>& installed,
                                 const std::vector<SidePair>& pairs, bool covers_spec);

}  // namespace abiparity
