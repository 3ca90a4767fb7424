#include "policy/baseline.hpp"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <map>
#include <set>

#include "abi/rule_catalog.hpp"
#include "model/facts/spec.hpp"
#include "model/rule_ids.hpp"
#include "policy/matching.hpp"
#include "policy/stated_figures.hpp"
#include "support/encoding.hpp"

namespace abiparity {
namespace {

using Entries = std::vector<const BaselineEntry*>;

std::vector<std::string> sorted_names(const std::vector<std::string>& names) {
  std::set<std::string> sorted;
  for (const std::string& name : names) sorted.insert(as_utf8(name));
  return {sorted.begin(), sorted.end()};
}

/// One for a finding of `check`, and one for each set of figures of a change.
std::vector<BaselineEntry> entries_of(const Finding& finding, ReportKind kind) {
  std::map<Figures, std::vector<std::string>> scopes;
  for (const Occurrence& occurrence : finding.occurrences) {
    scopes[kind == ReportKind::Drift ? figures_of(occurrence) : Figures()].push_back(
        occurrence.scope);
  }
  std::vector<BaselineEntry> entries;
  entries.reserve(scopes.size());
  for (const auto& [figures, names] : scopes) {
    entries.push_back({.file = as_utf8(finding.location.file()),
                       .subject = as_utf8(finding.subject),
                       .member = as_utf8(finding.member),
                       .rule = std::string(rule_name(finding.rule)),
                       .figures = figures,
                       .level = finding.level,
                       .scopes = sorted_names(names),
                       .affects = sorted_names(finding.affected_names())});
  }
  return entries;
}

/// Finds the entries of a finding. A header's name depends on whether it was named alone or through
/// a folder, so an entry also fits a file whose path ends in the entry's name. It serves only one
/// file, and the one of exactly its name first, so that a copy of a faulty header is new.
class EntryIndex {
 public:
  EntryIndex(const Baseline& baseline, const std::vector<Finding>& findings)
      : kind_(baseline.kind) {
    for (const BaselineEntry& entry : baseline.entries) {
      by_fault_[{entry.subject, entry.member, entry.rule}].push_back(&entry);
    }
    for (const Finding& finding : findings) {
      for (const BaselineEntry* entry : alike(finding)) {
        if (entry->file == as_utf8(finding.location.file())) served_[entry] = entry->file;
      }
    }
  }

  Entries claim(const Finding& finding) {
    const std::string file = as_utf8(finding.location.file());
    Entries found;
    for (const BaselineEntry* entry : alike(finding)) {
      if (!is_claimed(*entry) &&
          as_utf8(absolute_path(finding.location)).ends_with("/" + entry->file)) {
        served_[entry] = file;
      }
      if (is_claimed(*entry) && served_[entry] == file) found.push_back(entry);
    }
    return found;
  }

  bool is_claimed(const BaselineEntry& entry) const { return served_.contains(&entry); }

  /// Whether an entry of the finding accepts it on this one scope.
  bool accepts(const BaselineEntry& entry, const Finding& finding,
               const Occurrence& occurrence) const {
    // A sentence has the figures of one ABI, and stands for all the entry's.
    return entry.level >= finding.level && llvm::is_contained(entry.scopes, occurrence.scope) &&
           (!entry.sentence.empty() || is_same_change(entry, occurrence));
  }

 private:
  bool is_same_change(const BaselineEntry& entry, const Occurrence& occurrence) const {
    if (kind_ == ReportKind::Check) return true;
    return entry.sentence.empty() ? entry.figures == figures_of(occurrence)
                                  : has_stated_figures(entry.figures, occurrence);
  }

  /// The entries of this fault, in any file.
  Entries alike(const Finding& finding) {
    Entries entries = by_fault_[{as_utf8(finding.subject), as_utf8(finding.member),
                                 std::string(rule_name(finding.rule))}];
    std::erase_if(entries, [&](const BaselineEntry* entry) {
      const auto fits = [&](const Occurrence& it) { return is_same_change(*entry, it); };
      return llvm::none_of(finding.occurrences, fits) && llvm::none_of(finding.waived, fits);
    });
    return entries;
  }

  const ReportKind kind_;
  std::map<std::array<std::string, 3>, Entries> by_fault_;
  std::map<const BaselineEntry*, std::string> served_;
};

/// Notes in the finding the scopes and affected names that its entries do not accept.
void mark_news(Finding& finding, const Entries& entries, const EntryIndex& index) {
  for (const Occurrence& occurrence : finding.occurrences) {
    const auto accepts = [&](const BaselineEntry* entry) {
      return index.accepts(*entry, finding, occurrence);
    };
    if (llvm::none_of(entries, accepts)) finding.new_scopes.push_back(occurrence.scope);
  }
  finding.new_scopes = sorted_names(finding.new_scopes);
  // An accepted change of a type is accepted in whichever function uses the type.
  std::vector<std::string> calls;
  for (const Occurrence* occurrence : finding.all_occurrences()) {
    for (const Affected& affected : occurrence->affects) {
      if (affected.how == Affected::How::Calls) calls.push_back(affected.name);
    }
  }
  finding.newly_affected = without(sorted_names(finding.affected_names()), sorted_names(calls));
  for (const BaselineEntry* entry : entries) {
    finding.newly_affected = without(finding.newly_affected, entry->affects);
  }
}

/// An earlier release read each header in one way, and without what it expects from its tree. Where
/// its baseline accepts a subject, it accepts what the other readings add to that. It also named
/// other causes for some broken calls, so a call that it accepts stays accepted under any rule.
class EarlierRelease {
 public:
  explicit EarlierRelease(const Baseline& baseline) {
    if (baseline.covers_readings) return;
    for (const BaselineEntry& entry : baseline.entries) {
      Level& level = levels_[entry.subject];
      level = std::max(level, entry.level);
      if (const Rule* rule = find_rule(entry.rule); rule && rule->group == "audit")
        broken_calls_.push_back(&entry);
      if (!entry.rule.ends_with("-unresolved")) continue;
      unresolved_.insert(entry.subject);
      unresolved_.insert(entry.affects.begin(), entry.affects.end());
    }
  }

  bool accepts(const Finding& finding, const Occurrence& at) const {
    const auto level = levels_.find(as_utf8(finding.subject));
    return (at.is_in_other_reading && level != levels_.end() && level->second >= finding.level) ||
           accepts_calls(finding, at);
  }

  void drop_news(Finding& finding) const {
    if (levels_.empty()) return;
    for (const Occurrence& at : finding.occurrences) {
      if (accepts(finding, at)) std::erase(finding.new_scopes, at.scope);
      for (const Affected& it : at.affects) {
        if (it.is_in_other_reading || accepts(finding, at) || unresolved_.contains(it.name))
          std::erase(finding.newly_affected, it.name);
      }
    }
  }

 private:
  bool accepts_calls(const Finding& finding, const Occurrence& at) const {
    if (broken_calls_.empty() || find_rule(rule_name(finding.rule))->group != "audit") return false;
    const std::string path = as_utf8(absolute_path(finding.location));
    const auto is_accepted = [&](const std::string& call) {
      return llvm::any_of(broken_calls_, [&](const BaselineEntry* it) {
        return (it->subject == call || llvm::is_contained(it->affects, call)) &&
               it->level >= finding.level && llvm::is_contained(it->scopes, at.scope) &&
               (path == it->file || path.ends_with("/" + it->file));
      });
    };
    if (at.affects.empty()) return is_accepted(finding.subject);
    return llvm::all_of(at.affects, [&](const Affected& it) { return is_accepted(it.name); });
  }

  Entries broken_calls_;
  std::map<std::string, Level> levels_;
  std::set<std::string> unresolved_;
};

std::set<std::string> checked_headers(const std::vector<Interface>& interfaces,
                                      const Report& report) {
  std::set<std::string> checked;
  for (const Interface& interface : interfaces) {
    for (const Unit& unit : interface.units) checked.insert(unit.header);
  }
  for (const Unchecked& header : report.unchecked) checked.erase(header.file);
  return checked;
}

std::string_view command_that_made(const Report& report) {
  if (report.kind == ReportKind::Drift) return "drift";
  return report.audit ? "audit" : report.is_mirror ? "mirror" : "check";
}

/// `check`, `audit` and `mirror` share a format, so their rules tell them apart. Empty for a
/// baseline that lists nothing of another command's.
std::string_view other_command_in(const Baseline& baseline, const Report& report) {
  if (baseline.kind != report.kind &&
      (baseline.entries.empty() || baseline.kind == ReportKind::Drift)) {
    return baseline.kind == ReportKind::Drift ? "drift" : "check";
  }
  if (baseline.kind == ReportKind::Drift) return "";
  for (const BaselineEntry& entry : baseline.entries) {
    const Rule* rule = find_rule(entry.rule);
    const std::string group = rule ? rule->group : "";
    const std::string_view command = group == "audit" || group == "programs" ? "audit"
                                     : group == "mirror"                     ? "mirror"
                                                                             : "check";
    if (command != command_that_made(report) && (rule || baseline.kind != report.kind))
      return command;
  }
  return "";
}

void note_mended(const Baseline& baseline, const EntryIndex& index,
                 const std::vector<Interface>& interfaces, Report& report) {
  const std::set<std::string> checked = checked_headers(interfaces, report);
  std::vector<Finding> notes;
  for (const BaselineEntry& entry : baseline.entries) {
    if (index.is_claimed(entry) || !checked.contains(entry.file)) continue;
    if (!without(entry.scopes, report.scopes).empty()) continue;
    for (const std::string& scope : entry.scopes) {
      notes.push_back(finding_about(
          RuleId::StaleBaseline, Level::Note, entry.subject, location_in(baseline.path),
          {scope, {}, facts_of(fact::StaleBaseline{entry.rule, entry.file})}));
      notes.back().member = entry.member;
    }
  }
  llvm::append_range(report.findings, merge_scopes(std::move(notes)));
}

}  // namespace

Expected<Baseline> renew_baseline(const std::string& path, const std::vector<Interface>& interfaces,
                                  const Report& report) {
  auto old = read_old_baseline(path);
  if (!old) return old.takeError();
  const Baseline before = old->value_or(Baseline{.kind = report.kind});
  if (const std::string_view other = other_command_in(before, report); !other.empty()) {
    return fail("cannot write '{0}': it is a baseline of '{1}'; give '{2}' a file of its own", path,
                other, command_that_made(report));
  }
  std::set<BaselineEntry> entries;
  // A fault in a file that could not be read is not known to be gone.
  if (!std::ranges::all_of(report.unchecked, &Unchecked::is_partial)) {
    const bool lost_a_side = llvm::any_of(interfaces, [](const Interface& side) {
      return side.units.empty() && !side.unchecked.empty();
    });
    const std::set<std::string> checked = checked_headers(interfaces, report);
    for (const BaselineEntry& entry : before.entries) {
      if (lost_a_side || !checked.contains(entry.file)) entries.insert(entry);
    }
  }
  for (const Finding& finding : report.findings) {
    if (report.kind == ReportKind::Drift && finding.level == Level::Note) continue;
    // Its subject holds a line number, and the waiver is as easily mended as listed.
    if (finding.rule == RuleId::StaleWaiver || finding.rule == RuleId::InvalidWaiver) continue;
    for (BaselineEntry& entry : entries_of(finding, report.kind)) entries.insert(std::move(entry));
  }
  return Baseline{path, report.kind, {entries.begin(), entries.end()}};
}

void apply_baseline(const Baseline& baseline, const std::vector<Interface>& interfaces,
                    Report& report) {
  EntryIndex index(baseline, report.findings);
  const EarlierRelease earlier(baseline);
  std::vector<Finding> kept;
  for (Finding& finding : report.findings) {
    const auto was_accepted = [&](const Occurrence& at) { return earlier.accepts(finding, at); };
    const Entries entries = index.claim(finding);
    if (!entries.empty() || llvm::all_of(finding.occurrences, was_accepted)) {
      mark_news(finding, entries, index);
      earlier.drop_news(finding);
      if (finding.new_scopes.empty() && finding.newly_affected.empty()) {
        report.suppressed.push_back({std::move(finding), "baseline", "listed in " + baseline.path});
        continue;
      }
    }
    kept.push_back(std::move(finding));
  }
  report.findings = std::move(kept);
  note_mended(baseline, index, interfaces, report);
}

}  // namespace abiparity
