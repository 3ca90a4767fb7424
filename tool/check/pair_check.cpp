#include "check/pair_check.hpp"

#include "check/record_comparison.hpp"

namespace abiparity {

const Finding* worst_of(const Causes& causes) {
  return causes.empty() ? nullptr : *std::ranges::max_element(causes, {}, &Finding::level);
}

PairCheck::PairCheck(const Interface& user_side, const Interface& kernel_side,
                     const CheckOptions& options)
    : options(options),
      sides{user_side.side, kernel_side.side},
      user(user_side.abi()),
      kernel(kernel_side.abi()) {
  for (const Interface* side : {&user_side, &kernel_side}) {
    for (const Unit& unit : side->units) {
      requested_files_.insert(unit.header);
      const auto add = [&](const Location& location) {
        if (location.source && location.source->foreign) requested_files_.insert(location.file());
      };
      for (const RecordPtr& record : unit.records) add(record->location);
      for (const Constant& constant : unit.constants) add(constant.location);
    }
  }
}

const Causes& PairCheck::causes_of(const RecordPtr& on_user, const RecordPtr& on_kernel) {
  const auto [entry, is_new] = compared_.try_emplace({on_user.get(), on_kernel.get()});
  if (is_new) entry->second = compare_records(*this, on_user, on_kernel);
  return entry->second;
}

bool PairCheck::is_foreign(const Location& location) const {
  return !location.source ||
         (location.source->foreign && !requested_files_.contains(location.file()));
}

Finding& PairCheck::report(RuleId rule, Level level, std::string subject, const Location& location,
                           FactsPtr facts) {
  return findings_.emplace_back(
      finding_about(rule, level, std::move(subject), location,
                    {sides.name(), {sides.user, sides.kernel}, std::move(facts)}));
}

void PairCheck::add_affected(Finding& cause, Affected affected) {
  if (affected.name != cause.subject && affected_[&cause].insert(affected.name).second) {
    cause.only_occurrence().affects.push_back(std::move(affected));
  }
}

std::vector<Finding> PairCheck::take_findings() {
  std::vector<Finding> own;
  for (Finding& finding : findings_) {
    if (!is_foreign(finding.subject_location)) own.push_back(std::move(finding));
  }
  return own;
}

}  // namespace abiparity
