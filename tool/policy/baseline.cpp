#include "policy/baseline.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <map>
#include <set>

#include "policy/matching.hpp"
#include "support/utf8.hpp"

namespace abiparity {
namespace {

BaselineEntry entry_of(const Finding& finding, ReportKind kind) {
  BaselineEntry entry{.file = as_utf8(finding.location.file()),
                      .subject = as_utf8(finding.subject),
                      .member = as_utf8(finding.member),
                      .rule = finding.rule,
                      .change = kind == ReportKind::Drift ? as_utf8(finding.message) : "",
                      .level = finding.level,
                      .scopes = finding.scopes};
  std::set<std::string> affects;
  for (const Affected& affected : finding.affects) affects.insert(as_utf8(affected.name));
  entry.affects.assign(affects.begin(), affects.end());
  llvm::sort(entry.scopes);
  return entry;
}

using Fault = std::tuple<std::string, std::string, std::string, std::string>;

Fault fault_of(const BaselineEntry& entry) {
  return {entry.subject, entry.member, entry.rule, entry.change};
}

/// Finds the entries of a finding. A header's name depends on whether it was named alone or through
/// a folder, so an entry also fits a file whose path ends in the entry's name. It serves only one
/// file, and the one of exactly its name first, so that a copy of a faulty header is new.
class EntryIndex {
 public:
  EntryIndex(const Baseline& baseline, const std::vector<Finding>& findings) {
    for (const BaselineEntry& entry : baseline.entries)
      by_fault_[fault_of(entry)].push_back(&entry);
    for (const Finding& finding : findings) {
      const BaselineEntry seen = entry_of(finding, baseline.kind);
      for (const BaselineEntry* entry : by_fault_[fault_of(seen)]) {
        if (entry->file == seen.file) served_[entry] = seen.file;
      }
    }
  }

  std::vector<const BaselineEntry*> claim(const BaselineEntry& seen, const Location& location) {
    std::vector<const BaselineEntry*> found;
    for (const BaselineEntry* entry : by_fault_[fault_of(seen)]) {
      if (!is_claimed(*entry) && as_utf8(absolute_path(location)).ends_with("/" + entry->file)) {
        served_[entry] = seen.file;
      }
      if (is_claimed(*entry) && served_[entry] == seen.file) found.push_back(entry);
    }
    return found;
  }

  bool is_claimed(const BaselineEntry& entry) const { return served_.contains(&entry); }

 private:
  std::map<Fault, std::vector<const BaselineEntry*>> by_fault_;
  std::map<const BaselineEntry*, std::string> served_;
};

/// The scopes and affected names that the entries do not accept at the finding's level.
std::vector<std::string> beyond(const BaselineEntry& seen,
                                const std::vector<const BaselineEntry*>& entries) {
  std::vector<std::string> scopes = seen.scopes;
  std::vector<std::string> affects = seen.affects;
  for (const BaselineEntry* entry : entries) {
    if (entry->level >= seen.level) scopes = without(scopes, entry->scopes);
    affects = without(affects, entry->affects);
  }
  for (std::string& scope : scopes) scope.insert(0, "on ");
  for (const std::string& name : affects) scopes.push_back("in " + name);
  return scopes;
}

void note_mended(const Baseline& baseline, const EntryIndex& index,
                 const std::vector<Interface>& interfaces, Report& report) {
  std::set<std::string> checked;
  for (const Interface& interface : interfaces) {
    for (const Unit& unit : interface.units) checked.insert(unit.header);
  }
  for (const Unchecked& header : report.unchecked) checked.erase(header.file);

  for (const BaselineEntry& entry : baseline.entries) {
    if (index.is_claimed(entry) || !checked.contains(entry.file)) continue;
    if (!without(entry.scopes, report.scopes).empty()) continue;
    const Location location = location_in(baseline.path);
    report.findings.push_back(
        {.rule = "stale-baseline",
         .level = Level::Note,
         .scopes = entry.scopes,
         .subject = entry.subject,
         .member = entry.member,
         .location = location,
         .subject_location = location,
         .message = text("the listed {0} finding of '{1}' in {2} is gone", entry.rule,
                         entry.subject, entry.file),
         .advice = "write the baseline again, so that the fault cannot come back unseen"});
  }
}

}  // namespace

Baseline baseline_of(const Report& report) {
  std::set<BaselineEntry> entries;
  for (const Finding& finding : report.findings) {
    if (report.kind == ReportKind::Drift && finding.level == Level::Note) continue;
    // Its subject holds a line number, and the waiver is as easily mended as listed.
    if (finding.rule.ends_with("-waiver")) continue;
    entries.insert(entry_of(finding, report.kind));
  }
  return {.kind = report.kind, .entries = {entries.begin(), entries.end()}};
}

void apply_baseline(const Baseline& baseline, const std::vector<Interface>& interfaces,
                    Report& report) {
  EntryIndex index(baseline, report.findings);
  std::vector<Finding> kept;
  for (Finding& finding : report.findings) {
    const BaselineEntry seen = entry_of(finding, report.kind);
    const auto entries = index.claim(seen, finding.location);
    if (!entries.empty()) {
      const std::vector<std::string> news = beyond(seen, entries);
      if (news.empty()) {
        report.suppressed.push_back({std::move(finding), "baseline", "listed in " + baseline.path});
        continue;
      }
      finding.message += text(" (new since the baseline: {0})", llvm::join(news, ", "));
    }
    kept.push_back(std::move(finding));
  }
  report.findings = std::move(kept);
  note_mended(baseline, index, interfaces, report);
}

}  // namespace abiparity
