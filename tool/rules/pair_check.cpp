#include "rules/pair_check.hpp"

#include "rules/record_comparison.hpp"

namespace abiparity {

const Finding* worst_of(const Causes& causes) {
  return causes.empty() ? nullptr : *std::ranges::max_element(causes, {}, &Finding::level);
}

PairCheck::PairCheck(const Interface& user_side, const Interface& kernel_side)
    : user(*user_side.abi), kernel(*kernel_side.abi) {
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

Finding& PairCheck::report(std::string rule, Level level, std::string subject,
                           const Location& location, std::string message) {
  return findings_.emplace_back(Finding{.rule = std::move(rule),
                                        .level = level,
                                        .scopes = {AbiPair{&user, &kernel}.name()},
                                        .subject = std::move(subject),
                                        .location = location,
                                        .subject_location = location,
                                        .message = std::move(message)});
}

void PairCheck::add_affected(Finding& cause, const std::string& name, std::string detail) {
  if (name != cause.subject && affected_.insert({&cause, name}).second) {
    cause.affects.push_back({name, std::move(detail)});
  }
}

std::string PairCheck::contrast(const std::string& on_user, const std::string& on_kernel) const {
  return text("{0} on {1} but {2} on {3}", on_user, user.name, on_kernel, kernel.name);
}

std::string PairCheck::contrast_sizes(std::uint64_t user_bits, std::uint64_t kernel_bits) const {
  const bool in_bits = user_bits % 8 != 0 || kernel_bits % 8 != 0;
  const unsigned unit = in_bits ? 1 : 8;
  return contrast(
      text("{0} {1}{2}", user_bits / unit, in_bits ? "bit" : "byte", user_bits == unit ? "" : "s"),
      std::to_string(kernel_bits / unit));
}

std::string PairCheck::only_on(bool on_user) const {
  return text("on {0} but not on {1}", (on_user ? user : kernel).name,
              (on_user ? kernel : user).name);
}

std::vector<Finding> PairCheck::take_findings() {
  std::vector<Finding> own;
  for (Finding& finding : findings_) {
    if (!is_foreign(finding.subject_location)) own.push_back(std::move(finding));
  }
  return own;
}

}  // namespace abiparity
