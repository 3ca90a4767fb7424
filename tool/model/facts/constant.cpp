#include "model/facts/constant.hpp"

#include "model/facts/facts.hpp"

namespace abiparity {

const fact::UndefinedCondition* undefined_condition_in(const Occurrence& occurrence) {
  return std::get_if<fact::UndefinedCondition>(
      std::get_if<ConstantFacts>(&occurrence.facts->family));
}

std::string missing_name_of(const Finding& finding) {
  const Occurrence& at = finding.occurrences.front();
  if (!std::get_if<fact::NotEvaluated>(std::get_if<ConstantFacts>(&at.facts->family))) return "";
  const auto& [user, kernel] = at.constants;
  return kernel->missing.empty() ? user->missing : kernel->missing;
}

}  // namespace abiparity
