// The three verdicts of `drift`, and how a rule turns one into a finding.

#pragma once

#include <string>
#include <utility>

#include "model/facts/change.hpp"
#include "model/rule_ids.hpp"

namespace abiparity {

constexpr Level kCompatible = Level::Note;
constexpr Level kReview = Level::Warning;
constexpr Level kBreaking = Level::Error;

/// A rule's judgement, before it is tied to a declaration.
struct Verdict {
  RuleId rule{};
  Level level = kBreaking;
  ChangeFacts facts;
};

/// drift() fills in the scope and the sides.
inline Finding finding_about(std::string subject, const Location& location, Verdict verdict) {
  return finding_about(verdict.rule, verdict.level, std::move(subject), location,
                       {.facts = facts_of(std::move(verdict.facts))});
}

/// About a symbol that both versions have.
inline Finding finding_about(const Symbol& before, const Symbol& after, Verdict verdict) {
  Finding finding = finding_about(after.name, after.location, std::move(verdict));
  finding.only_occurrence().symbols = {std::make_shared<Symbol>(before),
                                       std::make_shared<Symbol>(after)};
  return finding;
}

inline void append(std::vector<Finding>& to, std::vector<Finding> from) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

/// Changes the facts of a finding that is not merged yet. They must be a `Fact`.
template <typename Fact, typename Change>
void amend(Finding& finding, Change change) {
  Fact fact = std::get<Fact>(change_in(finding.only_occurrence()));
  change(fact);
  finding.only_occurrence().facts = facts_of(std::move(fact));
}

}  // namespace abiparity
