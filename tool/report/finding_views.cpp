#include "report/finding_views.hpp"

#include <llvm/ADT/STLExtras.h>

#include "report/details.hpp"

namespace abiparity {

std::vector<FindingView> views_of(const Finding& finding) {
  std::vector<FindingView> views;
  for (const std::string& scope : finding.scopes()) {
    std::vector<Finding> faults;
    for (const Finding* fault : faults_of(finding)) {
      if (!std::ranges::count(fault->occurrences, scope, &Occurrence::scope)) continue;
      Finding& own = faults.emplace_back(*fault);
      own.further.clear();
      own.waived.clear();
      std::erase_if(own.occurrences, [&](const Occurrence& it) { return it.scope != scope; });
      std::erase_if(own.new_scopes, [&](const std::string& it) { return it != scope; });
    }
    views.push_back({scope, std::move(faults.front())});
    std::ranges::move(llvm::drop_begin(faults), std::back_inserter(views.back().finding.further));
  }
  return views;
}

std::vector<Finding> parts_by_rule(const Finding& finding) {
  const auto has_other_rule = [&](const Finding* fault) { return fault->rule != finding.rule; };
  const std::vector<const Finding*> faults = faults_of(finding);
  std::vector<Finding> parts;
  if (llvm::none_of(faults, has_other_rule)) return parts;
  for (const Finding* fault : faults) {
    const auto part = std::ranges::find(parts, fault->rule, &Finding::rule);
    Finding& own = (part == parts.end() ? parts : part->further).emplace_back(*fault);
    own.further.clear();
  }
  // The cure is one for all of them.
  for (Finding& part : parts) part.cure.summary = finding.cure.summary;
  return parts;
}

}  // namespace abiparity
