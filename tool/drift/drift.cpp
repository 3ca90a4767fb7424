#include "drift/drift.hpp"

#include <llvm/ADT/STLExtras.h>

#include <array>

#include "drift/rules.hpp"

namespace abiparity {
namespace {

void append(std::vector<Finding>& to, std::vector<Finding> from) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

bool failed_wholly(const Interface& interface) {
  return interface.units.empty() && !interface.unchecked.empty();
}

std::vector<Finding> changes_on_one_abi(const Interface& before, const Interface& after) {
  if (failed_wholly(before) || failed_wholly(after)) return {};
  RecordChanges records(after.abi(), before.has_symbols && after.has_symbols);
  const Matching matching = match(before, after, records);
  for (const auto& pair : matching.records.kept) records.compare(pair.before, pair.after);
  std::vector<Finding> findings = constant_changes(before, matching, records);
  append(findings, symbol_changes(after.abi(), matching, records));
  append(findings, presence_changes(matching, records));
  append(findings, records.take_findings());
  for (Finding& finding : findings) {
    finding.only_occurrence().scope = after.abi().name;
    finding.only_occurrence().sides = {before.side, after.side};
  }
  return findings;
}

}  // namespace

std::vector<Finding> drift(const std::vector<Interface>& before,
                           const std::vector<Interface>& after) {
  std::vector<Finding> findings;
  for (const auto& [old_side, new_side] : llvm::zip_equal(before, after)) {
    append(findings, changes_on_one_abi(old_side, new_side));
  }

  std::vector<Finding> mismatches = new_mismatches(before, after);
  llvm::StringSet<> mismatched;
  for (const Finding& finding : mismatches) mismatched.insert(finding.subject);
  llvm::erase_if(findings, [&](const Finding& finding) {
    return finding.rule == RuleId::NameAdded && mismatched.contains(finding.subject);
  });
  append(findings, std::move(mismatches));
  return merge_scopes(std::move(findings));
}

std::vector<Finding> fold_changes(std::vector<Finding> findings) {
  std::array<std::vector<Finding>, 2> kinds;
  for (Finding& finding : findings) {
    kinds[finding.rule == RuleId::NewMismatch ? 1 : 0].push_back(std::move(finding));
  }
  findings.clear();
  for (auto& kind : kinds) append(findings, fold_by_subject(std::move(kind)));
  return merge_scopes(std::move(findings));
}

}  // namespace abiparity
