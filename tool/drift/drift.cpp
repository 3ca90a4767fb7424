#include "drift/drift.hpp"

#include <llvm/ADT/STLExtras.h>

#include <array>
#include <map>
#include <tuple>

#include "drift/rules.hpp"
#include "support/error.hpp"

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
  RecordChanges records(*after.abi);
  const Matching matching = match(before, after, records);
  for (const auto& pair : matching.records.kept) records.compare(pair.before, pair.after);
  std::vector<Finding> findings = constant_changes(before, matching, records);
  append(findings, presence_changes(matching, records));
  append(findings, records.take_findings());
  for (Finding& finding : findings) finding.scopes = {after.abi->name};
  return findings;
}

/// Merging keeps the first ABI's words. Where another's figures differ, say whose they are.
void name_abi_where_figures_differ(std::vector<Finding>& findings) {
  using Key = std::tuple<llvm::StringRef, Level, llvm::StringRef, llvm::StringRef, llvm::StringRef>;
  std::map<Key, Finding*> first;
  llvm::SmallSetVector<Finding*, 8> differing;
  for (Finding& f : findings) {
    if (f.rule == "name-added") continue;
    Finding* kept =
        first.try_emplace(Key{f.rule, f.level, f.subject, f.member, f.location.file()}, &f)
            .first->second;
    if (kept->message != f.message) differing.insert(kept);
  }
  for (Finding* finding : differing) finding->message += text(" (on {0})", finding->scopes.front());
}

}  // namespace

std::vector<Finding> drift(const std::vector<Interface>& before,
                           const std::vector<Interface>& after) {
  std::vector<Finding> findings;
  for (const auto& [old_side, new_side] : llvm::zip_equal(before, after)) {
    append(findings, changes_on_one_abi(old_side, new_side));
  }
  name_abi_where_figures_differ(findings);

  std::vector<Finding> mismatches = new_mismatches(before, after);
  llvm::StringSet<> mismatched;
  for (const Finding& finding : mismatches) mismatched.insert(finding.subject);
  llvm::erase_if(findings, [&](const Finding& finding) {
    return finding.rule == "name-added" && mismatched.contains(finding.subject);
  });
  append(findings, std::move(mismatches));
  return merge_scopes(std::move(findings));
}

std::vector<Finding> fold_changes(std::vector<Finding> findings) {
  std::array<std::vector<Finding>, 2> kinds;
  for (Finding& finding : findings) {
    kinds[finding.rule == "new-mismatch" ? 1 : 0].push_back(std::move(finding));
  }
  findings.clear();
  for (auto& kind : kinds) append(findings, fold_by_subject(std::move(kind)));
  return merge_scopes(std::move(findings));
}

}  // namespace abiparity
