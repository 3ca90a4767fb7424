// The rules undefined-condition and compiler-branch.

#include "check/conditions.hpp"

#include "check/constants.hpp"

namespace abiparity {
namespace {

bool has_name(const std::vector<OpenCondition>& conditions, const std::string& name) {
  return llvm::any_of(conditions, [&](const OpenCondition& it) { return it.choice.name == name; });
}

}  // namespace

void check_conditions(PairCheck& check, const Unit& user, const Unit& kernel) {
  const Both<std::vector<OpenCondition>> open{open_conditions(user), open_conditions(kernel)};
  llvm::StringSet<> reported;
  for (const bool is_user : {false, true}) {
    for (const OpenCondition& condition : open.on(is_user)) {
      const Choice& choice = condition.choice;
      const std::string& failure = condition.variant->failure;
      const bool is_compiler = choice.kind == Choice::Kind::Compiler && failure.empty();
      // Any other reading that compiles is checked as the main one is.
      if (!choice.may_part_sides() && !is_compiler && failure.empty()) continue;
      // Where one side defines the name, the sides have each their own branch, and were compared.
      if (choice.may_part_sides() && !has_name(open.on(!is_user), choice.name) &&
          (is_user || check.sides.user->flags != check.sides.kernel->flags)) {
        continue;
      }
      if (!reported.insert(choice.name).second) continue;
      Finding& finding =
          check.report(is_compiler ? RuleId::CompilerBranch : RuleId::UndefinedCondition,
                       Level::Warning, condition.subjects.front(), condition.variant->location,
                       is_compiler ? facts_of(fact::CompilerBranch{choice.value})
                                   : facts_of(fact::UndefinedCondition{choice, failure}));
      for (const std::string& name : condition.subjects) check.add_affected(finding, {name});
    }
  }
}

Finding doubt_about(const OpenCondition& condition, Occurrence at) {
  at.facts = facts_of(fact::UndefinedCondition{condition.choice, condition.variant->failure});
  for (const std::string& name : llvm::drop_begin(condition.subjects)) at.affects.push_back({name});
  return finding_about(RuleId::UndefinedCondition, Level::Warning, condition.subjects.front(),
                       condition.variant->location, std::move(at));
}

std::vector<Finding> with_doubts(std::vector<Finding> findings,
                                 llvm::function_ref<bool(const Occurrence&)> is_doubt) {
  // One a file, name and scope is enough.
  std::map<std::array<std::string, 3>, Finding*> doubts;
  for (Finding& finding : findings) {
    for (const Occurrence& at : finding.occurrences) {
      if (const auto* fact = undefined_condition_in(at))
        doubts[{finding.location.file(), fact->choice.name, at.scope}] = nullptr;
    }
  }
  std::deque<Finding> made;
  for (Finding& finding : findings) {
    std::erase_if(finding.occurrences, [&](const Occurrence& at) {
      if (!at.is_in_other_reading || !is_doubt(at)) return false;
      if (finding.level == Level::Note) return true;
      const Choice& choice = choice_to_blame(at.reading);
      const auto [doubt, is_new] =
          doubts.try_emplace({finding.location.file(), choice.name, at.scope});
      if (is_new) {
        doubt->second = &made.emplace_back(finding_about(
            RuleId::UndefinedCondition, Level::Warning, finding.subject, finding.subject_location,
            {at.scope, at.sides, facts_of(fact::UndefinedCondition{choice})}));
      } else if (doubt->second && doubt->second->subject != finding.subject) {
        doubt->second->only_occurrence().affects.push_back({finding.subject});
      }
      return true;
    });
  }
  std::erase_if(findings, [](const Finding& it) { return it.occurrences.empty(); });
  if (made.empty()) return findings;
  std::ranges::move(made, std::back_inserter(findings));
  return merge_scopes(std::move(findings));
}

}  // namespace abiparity
