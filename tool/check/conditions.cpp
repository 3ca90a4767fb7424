// The rule undefined-condition. read/headers/open_conditions.hpp finds the tests that matter.

#include "check/constants.hpp"

namespace abiparity {

void check_conditions(PairCheck& check, const Unit& user, const Unit& kernel) {
  for (const OpenCondition& condition : kernel.open_conditions) {
    // Where one side defines the name, the sides have each their own branch, and were compared.
    if (std::ranges::count(user.open_conditions, condition.name, &OpenCondition::name) == 0 &&
        check.sides.user->flags != check.sides.kernel->flags) {
      continue;
    }
    Finding& finding =
        check.report(RuleId::UndefinedCondition, Level::Warning, condition.subjects.front(),
                     condition.location, facts_of(fact::UndefinedCondition{condition.name}));
    for (const std::string& name : condition.subjects) check.add_affected(finding, {name});
  }
}

}  // namespace abiparity
