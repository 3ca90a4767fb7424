// Two sides of one ABI can be linked with each other, so for such a pair `check` compares functions
// too, by the rules of `drift`.

#pragma once

#include "model/finding.hpp"

namespace abiparity {

bool is_linked_pair(const SidePair& pair);

/// Adds what breaks a call and is not among the findings yet. One that is gets the calls that it
/// affects. The linked pairs' sides must have been read with their symbols.
void check_calls(const std::vector<Interface>& interfaces, const std::vector<SidePair>& pairs,
                 std::vector<Finding>& findings);

}  // namespace abiparity
