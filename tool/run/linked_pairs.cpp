#include "run/linked_pairs.hpp"

#include <llvm/ADT/STLExtras.h>

#include "drift/drift.hpp"

namespace abiparity {
namespace {

bool is_call(const Affected& affected) { return affected.how == Affected::How::Calls; }

/// A function that only one side declares is that side's own.
bool breaks_a_call(const Finding& change) {
  const Occurrence& at = change.occurrences.front();
  const auto& symbol = at.symbols.right;
  return change.level == Level::Error &&
         (llvm::any_of(at.affects, is_call) || (symbol && symbol->kind != Symbol::Kind::Typedef));
}

/// Returns whether a finding of `check` has the same subject.
bool list_calls_under_known(const Finding& change, std::vector<Finding>& findings) {
  const Occurrence& source = change.occurrences.front();
  for (Finding& finding : findings) {
    if (finding.subject != change.subject || finding.level != Level::Error) continue;
    const auto at = std::ranges::find(finding.occurrences, source.scope, &Occurrence::scope);
    if (at == finding.occurrences.end()) continue;
    llvm::copy_if(source.affects, std::back_inserter(at->affects), is_call);
    return true;
  }
  return false;
}

}  // namespace

bool is_linked_pair(const SidePair& pair) {
  return pair.user != pair.kernel && pair.user->abi == pair.kernel->abi;
}

void check_calls(const std::vector<Interface>& interfaces, const std::vector<SidePair>& pairs,
                 std::vector<Finding>& findings) {
  std::vector<Finding> added;
  for (const SidePair& pair : llvm::make_filter_range(pairs, is_linked_pair)) {
    for (Finding& change :
         drift({interface_of(interfaces, pair.user)}, {interface_of(interfaces, pair.kernel)},
               /*only_flags_differ=*/true)) {
      for (Occurrence& at : change.occurrences) at.scope = pair.name();
      if (breaks_a_call(change) && !list_calls_under_known(change, findings))
        added.push_back(std::move(change));
    }
  }
  if (added.empty()) return;
  llvm::append_range(findings, added);
  findings = merge_scopes(std::move(findings));
}

}  // namespace abiparity
