// Each rule's level, summary and explanation, for `explain`, specs and reports.

#pragma once

#include <string_view>
#include <vector>

#include "model/rule.hpp"

namespace abiparity {

/// Every rule of every command, from abi-specs/rules/.
const std::vector<Rule>& all_rules();

const Rule& rule_of(RuleId id);

/// Null if there is none.
const Rule* find_rule(std::string_view name);

/// "unknown rule 'x'", with the nearest name if one is near.
std::string describe_unknown_rule(std::string_view name);

}  // namespace abiparity
