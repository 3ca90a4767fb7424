#include "model/finding.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include <algorithm>
#include <cassert>
#include <map>
#include <set>
#include <tuple>

namespace abiparity {
namespace {

/// Keeps the order in which groups, and the findings in each, first appear.
template <typename Key>
std::vector<std::vector<Finding>> group_by(std::vector<Finding> findings, Key key) {
  std::map<decltype(key(findings.front())), std::size_t> index;
  std::vector<std::vector<Finding>> groups;
  for (Finding& finding : findings) {
    const auto [entry, is_new] = index.try_emplace(key(finding), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(std::move(finding));
  }
  return groups;
}

void sort_by_place(std::vector<Finding>& findings) {
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
    return std::tie(finding.location.file(), finding.location.line, finding.location.column,
                    finding.subject);
  });
}

}  // namespace

std::vector<const Occurrence*> Finding::all_occurrences() const {
  std::vector<const Occurrence*> all;
  llvm::append_range(all, llvm::make_pointer_range(occurrences));
  for (const Finding& other : further) llvm::append_range(all, other.all_occurrences());
  return all;
}

std::vector<std::string> Finding::scopes() const {
  std::vector<std::string> scopes;
  for (const Occurrence* occurrence : all_occurrences()) {
    if (!llvm::is_contained(scopes, occurrence->scope)) scopes.push_back(occurrence->scope);
  }
  return scopes;
}

std::vector<std::string> Finding::affected_names() const {
  llvm::SetVector<llvm::StringRef> names;
  for (const Occurrence* occurrence : all_occurrences()) {
    for (const Affected& affected : occurrence->affects) names.insert(affected.name);
  }
  return {names.begin(), names.end()};
}

Occurrence& Finding::only_occurrence() {
  assert(occurrences.size() == 1);
  return occurrences.front();
}

Finding finding_about(RuleId rule, Level level, std::string subject, const Location& location,
                      Occurrence occurrence) {
  assert(occurrence.facts);
  Finding finding{.rule = rule,
                  .level = level,
                  .subject = std::move(subject),
                  .location = location,
                  .subject_location = location};
  finding.occurrences.push_back(std::move(occurrence));
  return finding;
}

std::vector<Finding> merge_scopes(std::vector<Finding> findings) {
  const auto fault = [](const Finding& f) {
    return std::tuple(f.subject, f.member, f.rule, f.level, f.location.file(),
                      f.is_one_expression ? f.location.offset : 0);
  };
  std::vector<Finding> merged;
  for (auto& group : group_by(std::move(findings), fault)) {
    for (Finding& other : llvm::drop_begin(group)) {
      std::ranges::move(other.occurrences, std::back_inserter(group.front().occurrences));
    }
    merged.push_back(std::move(group.front()));
  }
  sort_by_place(merged);
  return merged;
}

std::vector<Finding> fold_by_subject(std::vector<Finding> findings) {
  const auto subject = [](const Finding& f) {
    return std::tuple(f.subject, f.level, f.location.file());
  };
  std::vector<Finding> folded;
  for (auto& group : group_by(std::move(findings), subject)) {
    // Ties go to the first member; a fault of the whole record stands on an earlier line.
    const auto leader = std::ranges::max_element(group, {}, [](const Finding& finding) {
      return std::pair(finding.scopes().size(), !finding.member.empty());
    });
    Finding lead = std::move(*leader);
    group.erase(leader);
    lead.further = std::move(group);
    folded.push_back(std::move(lead));
  }
  sort_by_place(folded);
  return folded;
}

std::string_view level_name(Level level, ReportKind kind) {
  static constexpr std::string_view names[2][3] = {{"note", "warning", "error"},
                                                   {"compatible", "review", "breaking"}};
  return names[static_cast<int>(kind)][static_cast<int>(level)];
}

std::size_t Report::count(Level level) const {
  return std::ranges::count(findings, level, &Finding::level);
}

void Report::cover(const std::vector<Interface>& interfaces) {
  std::set<std::string_view> headers;
  bool has_library = false;
  std::set<std::pair<std::string_view, std::string_view>> records;
  for (const Interface& interface : interfaces) {
    llvm::append_range(unchecked, interface.unchecked);
    has_library |= interface.library.has_value();
    for (const Unit& unit : interface.units) {
      headers.insert(unit.header);
      for (const RecordPtr& record : unit.records) {
        records.emplace(record->name, record->location.file());
      }
    }
  }
  read_nothing |=
      headers.empty() && !has_library &&
      llvm::any_of(interfaces, [](const Interface& side) { return !side.unchecked.empty(); });
  header_count = std::max(header_count, headers.size());
  record_count = std::max(record_count, records.size());
  std::ranges::sort(unchecked);
  unchecked.erase(std::unique(unchecked.begin(), unchecked.end()), unchecked.end());
}

}  // namespace abiparity
