#include "check/missing_names.hpp"

#include <llvm/ADT/STLExtras.h>

#include <map>

#include "model/facts/constant.hpp"
#include "model/rule_ids.hpp"

namespace abiparity {

std::vector<Finding> fold_by_missing_name(std::vector<Finding> findings) {
  std::vector<Finding> folded;
  std::map<std::pair<std::string, Level>, std::size_t> places;
  for (Finding& finding : findings) {
    const std::string name = missing_name_of(finding);
    if (name.empty()) {
      folded.push_back(std::move(finding));
      continue;
    }
    for (Occurrence& at : finding.occurrences)
      at.affects.insert(at.affects.begin(), {finding.subject});
    finding.subject = name;
    const auto [place, is_first] = places.try_emplace({name, finding.level}, folded.size());
    if (is_first) {
      folded.push_back(std::move(finding));
      continue;
    }
    Finding& lead = folded[place->second];
    // That rule makes the run incomplete.
    if (finding.rule == RuleId::IoctlUnresolved) lead.rule = finding.rule;
    for (Occurrence& at : finding.occurrences) {
      const auto same = std::ranges::find(lead.occurrences, at.scope, &Occurrence::scope);
      if (same == lead.occurrences.end()) {
        lead.occurrences.push_back(std::move(at));
      } else {
        llvm::append_range(same->affects, at.affects);
      }
    }
  }
  return folded;
}

}  // namespace abiparity
