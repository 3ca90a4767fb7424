#include "report/words/words.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include <map>

#include "report/words/phrases.hpp"

namespace abiparity {
namespace {

/// Whether its two sides are two versions.
bool is_change(const Occurrence& occurrence) {
  const auto* change = std::get_if<ChangeFacts>(&occurrence.facts->family);
  return change && !std::holds_alternative<fact::NewMismatch>(*change);
}

Phrases phrases_for(const Finding& finding, const Occurrence& occurrence) {
  const Both<SidePtr>& sides = occurrence.sides;
  if (!sides.left) return {finding, occurrence};
  // Both sides of a new mismatch are the new version, which goes without saying.
  if (finding.rule == RuleId::NewMismatch) {
    return {finding, occurrence, {sides.left->abi->name, sides.right->abi->name}};
  }
  return {finding, occurrence, {sides.left->label, sides.right->label}};
}

std::string detail_of(const Affected& affected, const Phrases& phrases) {
  const auto& [left, right] = affected.records;
  switch (affected.how) {
    case Affected::How::Unspecified:
    case Affected::How::Calls:
      return "";
    case Affected::How::Holds:
      if (left->size == right->size) return is_change(phrases.at) ? "" : "holds it";
      return is_change(phrases.at)
                 ? text("goes from {0} to {1} bytes", left->size, right->size)
                 : "is " + phrases.contrast_sizes(left->size * 8, right->size * 8);
    case Affected::How::HasOtherValue:
      return is_change(phrases.at)
                 ? "changes " + describe_change(*affected.constants.left, *affected.constants.right)
                 : contrast_values(phrases, *affected.constants.left, *affected.constants.right);
    case Affected::How::KeepsNumber:
      return "keeps its number";
    case Affected::How::FollowsArgumentSize:
      return "changes with its argument's size";
    case Affected::How::IsNewName:
      return "is its new name";
  }
  llvm_unreachable("every case returns");
}

/// The occurrences, grouped by what their messages say apart from the sides' names.
std::vector<std::vector<const Occurrence*>> by_figures(const Finding& finding) {
  if (finding.occurrences.size() == 1) return {{finding.occurrences.data()}};
  llvm::MapVector<std::string, std::vector<const Occurrence*>, llvm::StringMap<unsigned>> groups;
  for (const Occurrence& occurrence : finding.occurrences) {
    groups[words_of({finding, occurrence, {"left", "right"}}).message].push_back(&occurrence);
  }
  const auto members = llvm::make_second_range(groups);
  return {members.begin(), members.end()};
}

std::string scopes_of(const std::vector<const Occurrence*>& occurrences) {
  std::vector<llvm::StringRef> scopes;
  for (const Occurrence* occurrence : occurrences) {
    if (!llvm::is_contained(scopes, occurrence->scope)) scopes.emplace_back(occurrence->scope);
  }
  return llvm::join(scopes, ", ");
}

std::vector<const Occurrence*> addresses_of(const std::vector<Occurrence>& occurrences) {
  const auto addresses = llvm::make_pointer_range(occurrences);
  return {addresses.begin(), addresses.end()};
}

/// " (with a 64-bit time_t)", for a finding that does not hold in every reading.
std::string readings_of(const Finding& finding) {
  std::map<Choices, std::vector<const Occurrence*>> groups;
  for (const Occurrence& occurrence : finding.occurrences)
    groups[occurrence.reading].push_back(&occurrence);
  std::string words;
  for (const auto& [reading, occurrences] : groups) {
    if (reading.empty()) continue;
    words += groups.size() == 1
                 ? text(" (with {0})", describe(reading))
                 : text(" (on {0} only with {1})", scopes_of(occurrences), describe(reading));
  }
  return words;
}

}  // namespace

Wording words_for(const Finding& finding, const Occurrence& occurrence) {
  return words_of(phrases_for(finding, occurrence));
}

Wording words_for(const Finding& finding) {
  const Occurrence& first = finding.occurrences.front();
  Wording words = words_for(finding, first);
  // The sentence of a change names no ABI by itself.
  if (is_change(first) && by_figures(finding).size() > 1) {
    words.message += text(" (on {0})", first.scope);
  }
  words.message += readings_of(finding);
  if (!finding.waived.empty()) {
    words.message +=
        text(" (waived on {0}, but not on {1})", scopes_of(addresses_of(finding.waived)),
             scopes_of(addresses_of(finding.occurrences)));
  }
  std::vector<std::string> news;
  news.reserve(finding.new_scopes.size() + finding.newly_affected.size());
  for (const std::string& scope : finding.new_scopes) news.push_back("on " + scope);
  for (const std::string& name : finding.newly_affected) news.push_back("in " + name);
  if (!news.empty())
    words.message += text(" (new since the baseline: {0})", llvm::join(news, ", "));
  if (!finding.cure.summary.empty()) words.advice = finding.cure.summary;
  return words;
}

std::vector<std::string> other_figures(const Finding& finding) {
  const auto groups = by_figures(finding);
  std::vector<std::string> lines;
  for (const auto& group : llvm::drop_begin(groups)) {
    lines.push_back(
        text("on {0}, {1}", scopes_of(group), words_for(finding, *group.front()).message));
  }
  return lines;
}

std::vector<std::string> affected_lines(const Finding& finding) {
  llvm::StringSet<> listed;
  std::vector<std::string> lines;
  for (const Occurrence* occurrence : finding.all_occurrences()) {
    const Phrases phrases = phrases_for(finding, *occurrence);
    for (const Affected& affected : occurrence->affects) {
      if (!listed.insert(affected.name).second) continue;
      const std::string detail = detail_of(affected, phrases);
      lines.push_back(detail.empty() ? affected.name : affected.name + " " + detail);
    }
  }
  return lines;
}

Both<std::string> layout_titles(const Occurrence& occurrence) {
  const auto& [left, right] = occurrence.sides;
  if (std::get_if<fact::TwinMismatch>(std::get_if<SpecFacts>(&occurrence.facts->family))) {
    return {left->label + " twin", right->label + " original"};
  }
  const auto* call = std::get_if<CallFacts>(&occurrence.facts->family);
  if (call && !call->twin.empty()) return {left->label + " program", right->label + " twin"};
  if (std::holds_alternative<MirrorFault>(occurrence.facts->family)) {
    return {left->label + " copy", right->label + " original"};
  }
  return {left->label, right->label};
}

}  // namespace abiparity
