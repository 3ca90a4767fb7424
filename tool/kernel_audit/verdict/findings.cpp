#include "kernel_audit/verdict/findings.hpp"

#include <map>

#include "model/facts/call.hpp"
#include "model/rule_ids.hpp"

namespace abiparity::audit {
namespace {

std::optional<RuleId> rule_for(CallCause cause) {
  switch (cause) {
    case CallCause::NoHandler:
      return RuleId::NoCompatHandler;
    case CallCause::MissingCase:
    case CallCause::ValueRefused:
    case CallCause::FlagRefused:
      return RuleId::MissingCompatCase;
    case CallCause::NumberDiffers:
    case CallCause::NumberTaken:
      return RuleId::UnhandledCompatNumber;
    case CallCause::WrongNumber:
      return RuleId::WrongCompatNumber;
    case CallCause::AgreesIfZeroed:
    case CallCause::RecordRefused:
    case CallCause::Unconverted:
      return RuleId::UnconvertedArgument;
    case CallCause::WrongTwin:
    case CallCause::WrongSign:
      return RuleId::WrongTwin;
    case CallCause::LostMember:
    case CallCause::CrossedMember:
    case CallCause::ChangedMember:
    case CallCause::OtherWork:
    case CallCause::WideHandle:
      return RuleId::LostMember;
    case CallCause::MissingTest:
    case CallCause::DroppedError:
    case CallCause::ConvertedWithoutTest:
      return RuleId::MissingCompatTest;
    case CallCause::KernelAddress:
      return RuleId::KernelAddressAsUser;
    case CallCause::UnextendedArgument:
      return RuleId::UnextendedArgument;
    default:
      return std::nullopt;
  }
}

std::string subject_for(const CallFacts& facts) {
  if (facts.cause == CallCause::NoHandler) return facts.table;
  if (facts.cause == CallCause::MissingCase && !facts.path.empty())
    return facts.path.back().function;
  if (!facts.twin.empty()) return facts.twin;
  return facts.user_record ? facts.type : facts.name;
}

SidePtr side_on(const Abi* abi) {
  return std::make_shared<const Side>(Side{.label = abi->name, .abi = abi});
}

}  // namespace

std::vector<Finding> findings_of(const std::vector<AuditedCall>& calls,
                                 const std::vector<AbiPair>& pairs) {
  std::map<std::string, Both<SidePtr>> sides;
  for (const AbiPair& pair : pairs) sides[pair.name()] = {side_on(pair.user), side_on(pair.kernel)};

  std::vector<Finding> findings;
  std::map<std::tuple<RuleId, Level, std::string, std::string, std::string, std::string>,
           std::size_t>
      by_cause;
  for (const AuditedCall& call : calls) {
    const CallFacts& facts = call.facts;
    const std::optional<RuleId> rule = rule_for(facts.cause);
    if (!rule) continue;
    const Level level = call.verdict() < CallVerdict::Rejected ? Level::Warning : Level::Error;
    const std::string member =
        *rule == RuleId::LostMember || *rule == RuleId::WrongTwin ? facts.member : "";
    const auto [entry, is_new] = by_cause.try_emplace(
        {*rule, level, subject_for(facts), member, facts.location.file(), call.pair},
        findings.size());
    if (is_new) {
      Occurrence occurrence{call.pair, sides[call.pair], facts_of(facts)};
      if (facts.user_record && facts.kernel_record)
        occurrence.records = {facts.user_record, facts.kernel_record};
      findings.push_back(
          finding_about(*rule, level, subject_for(facts), facts.location, std::move(occurrence)));
      findings.back().member = member;
    }
    Finding& finding = findings[entry->second];
    std::vector<Affected>& affects = finding.only_occurrence().affects;
    if (facts.name != finding.subject &&
        std::ranges::count(affects, facts.name, &Affected::name) == 0) {
      affects.push_back({facts.name});
    }
  }
  return merge_scopes(std::move(findings));
}

}  // namespace abiparity::audit
