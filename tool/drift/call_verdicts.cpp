// A kernel copies only the bytes that it is told of, but a library works on the program's own
// objects. So some changes that are for review between headers break a type that calls reach.

#include <llvm/ADT/StringMap.h>

#include <set>

#include "drift/name_words.hpp"
#include "drift/rules.hpp"

namespace abiparity {
namespace {

using Does = fact::Consequence::What;

constexpr Uses kSizeIsFixed = use::kByValue | use::kStored;

/// In C++ a leading `size` is most often the number of elements.
bool may_count_elements(const Record& record, const fact::RecordGrew& growth) {
  return growth.size_member == "size" && record.language == WrittenIn::Cxx &&
         own_size_of(record).member->purpose != Purpose::StatedOwnSize;
}

void judge_layout(Finding& finding, Uses uses) {
  const Occurrence& at = finding.only_occurrence();
  if (finding.level == kBreaking || !(uses & (kSizeIsFixed | use::kGiven))) return;
  if (finding.rule == RuleId::RecordRealigned) finding.level = kBreaking;
  // An empty class takes no register, and padding holds whatever an old program left there.
  if (finding.rule == RuleId::ReservedUsed && at.fields.right && at.fields.right->holds_data()) {
    const Record& was = *at.records.left;
    const auto holds_it = [&](BitRange hole) {
      return hole.begin < at.fields.right->end() && at.fields.right->begin < hole.end;
    };
    if (llvm::any_of(holes(was), holds_it)) finding.level = kReview;
    if (was.members.empty() && (uses & kSizeIsFixed)) finding.level = kBreaking;
  }
  const auto* growth = std::get_if<fact::RecordGrew>(&change_in(at));
  if (!growth) return;
  const bool states_size =
      finding.level == kCompatible && !may_count_elements(*at.records.left, *growth);
  if (states_size && !(uses & kSizeIsFixed)) return;
  finding.level = kBreaking;
  finding.rule = RuleId::TailGrowth;
  const Does what = uses & use::kByValue ? Does::PassedByValue : Does::CallersAllocate;
  amend<fact::RecordGrew>(finding, [&](auto& it) { it.consequence = {what}; });
}

/// Old programs pass or expect a value that the library no longer has a name for.
void judge_lost_enumerators(std::vector<Finding>& findings, const Matching& matching,
                            const CallReach& reach) {
  std::set<std::pair<llvm::StringRef, Value>> values;
  for (const Constant* added : matching.constants.added)
    values.emplace(added->enumeration, added->value);
  for (const auto& [before, after] : matching.constants.kept) {
    if (before->value == after->value) values.emplace(before->enumeration, after->value);
  }
  llvm::StringSet<> kept;
  for (const auto& pair : matching.enumerations.kept) kept.insert(pair.before->name);
  llvm::StringMap<const Constant*> lost;
  for (const Constant* gone : matching.constants.removed) {
    if (gone->is_enumerator && kept.contains(gone->enumeration) &&
        reach.is_called_with(gone->enumeration) && !names_an_end(gone->name) &&
        !values.contains({gone->enumeration, gone->value})) {
      lost[gone->name] = gone;
    }
  }
  for (Finding& finding : findings) {
    const Constant* gone = lost.lookup(finding.subject);
    if (!gone || finding.rule != RuleId::NameRemoved) continue;
    finding.level = kBreaking;
    finding.only_occurrence().facts = facts_of(fact::EnumeratorLost{gone->enumeration});
  }
}

void add_changes_of_passing(std::vector<Finding>& findings, const CallReach& reach,
                            const NamedRecords& after) {
  for (const RecordPtr& was : reach.records()) {
    const RecordPtr is = after.successor_of(*was);
    if (!is || !(reach.uses_of(was->name) & use::kByValue) || was->passing == is->passing) continue;
    if (was->passing == Passing::Unknown || is->passing == Passing::Unknown) continue;
    findings.push_back(finding_about(is->name, is->location,
                                     {RuleId::PassingChanged, kBreaking, fact::PassingChanged{}}));
    findings.back().only_occurrence().records = {was, is};
  }
}

/// The record or enumeration that a finding is about; empty if it is about something else.
std::string_view type_changed_in(const Finding& finding) {
  const Occurrence& at = finding.occurrences.front();
  if (at.records.left) return at.records.left->name;
  if (at.constants.left) return at.constants.left->enumeration;
  if (const auto* lost = std::get_if<fact::EnumeratorLost>(&change_in(at)))
    return lost->enumeration;
  return finding.rule == RuleId::EnumResized ? std::string_view(finding.subject) : "";
}

bool is_foreign(const Finding& finding) {
  return finding.subject_location.source && finding.subject_location.source->foreign;
}

}  // namespace

void judge_by_calls(std::vector<Finding>& findings, const Matching& matching,
                    const CallReach& reach, const NamedRecords& after) {
  judge_lost_enumerators(findings, matching, reach);
  add_changes_of_passing(findings, reach, after);
  for (Finding& finding : findings) {
    if (const RecordPtr& record = finding.only_occurrence().records.left)
      judge_layout(finding, reach.uses_of(record->name));
  }
  // Nobody can act on a harmless change in the C library's record.
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.level != kBreaking && is_foreign(finding) &&
           reach.uses_of(type_changed_in(finding)) != 0;
  });

  std::set<std::pair<std::string, Level>> listed;
  for (Finding& finding : findings) {
    const std::string_view type = type_changed_in(finding);
    if (type.empty() || finding.level == kCompatible) continue;
    if (const Location* use = is_foreign(finding) ? reach.own_use_of(type) : nullptr)
      finding.location = finding.subject_location = *use;
    if (!listed.emplace(finding.subject, finding.level).second) continue;
    for (const Symbol* user : reach.users_of(type))
      finding.only_occurrence().affects.push_back({user->name, Affected::How::Calls});
  }
}

}  // namespace abiparity
