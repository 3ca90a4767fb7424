#pragma once

#include <string_view>
#include <vector>

#include "model/rule.hpp"

namespace abiparity {

/// Every rule of every command, from abi-specs/rules/.
const std::vector<Rule>& all_rules();

/// Null if there is none.
const Rule* find_rule(std::string_view id);

}  // namespace abiparity
