#include "drift/drift.hpp"

#include <llvm/ADT/STLExtras.h>

#include <array>

#include "drift/rules.hpp"

namespace abiparity {
namespace {

bool failed_wholly(const Interface& interface) {
  return interface.units.empty() && !interface.unchecked.empty() && !interface.library;
}

std::vector<Finding> changes_on_one_abi(const Interface& before, const Interface& after,
                                        bool only_flags_differ) {
  if (failed_wholly(before) || failed_wholly(after)) return {};
  std::vector<Finding> findings = before.library && after.library
                                      ? library_changes(before, after)
                                      : header_changes(before, after, only_flags_differ);
  for (Finding& finding : findings) {
    finding.only_occurrence().scope = after.abi().name;
    finding.only_occurrence().sides = {before.side, after.side};
  }
  return findings;
}

}  // namespace

std::vector<Finding> drift(const std::vector<Interface>& before,
                           const std::vector<Interface>& after, bool only_flags_differ) {
  std::vector<Finding> findings;
  for (const auto& [old_side, new_side] : llvm::zip_equal(before, after)) {
    append(findings, changes_on_one_abi(old_side, new_side, only_flags_differ));
  }

  std::vector<Finding> mismatches;
  if (!only_flags_differ) mismatches = new_mismatches(before, after);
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
