#include "model/rule.hpp"

#include "model/rule_ids.hpp"

namespace abiparity {

std::string_view rule_name(RuleId rule) { return rule_names[static_cast<std::size_t>(rule)]; }

}  // namespace abiparity
