#include "policy/policy.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

#include "abi/rule_catalog.hpp"
#include "model/facts/constant.hpp"
#include "model/rule_ids.hpp"
#include "policy/comment_waivers.hpp"
#include "policy/matching.hpp"
#include "support/glob.hpp"

namespace abiparity {
namespace {

void set_levels(const Spec& spec, std::vector<Finding>& findings) {
  if (spec.levels.empty()) return;
  std::vector<Finding> kept;
  for (Finding& finding : findings) {
    const auto entry = spec.levels.find(finding.rule);
    if (entry != spec.levels.end()) {
      if (!entry->second) continue;
      finding.level = *entry->second;
    }
    kept.push_back(std::move(finding));
  }
  findings = std::move(kept);
}

Finding about_waiver(RuleId rule, Level level, const Location& location, SpecFacts facts,
                     const Report& report) {
  Finding finding = finding_about(rule, level, text("waiver at line {0}", location.line), location,
                                  {report.scopes.front(), {}, facts_of(std::move(facts))});
  for (const std::string& scope : llvm::drop_begin(report.scopes)) {
    finding.occurrences.push_back({scope, {}, finding.occurrences.front().facts});
  }
  return finding;
}

/// A waiver of a change is unused in every comparison but one, so there it is only a note.
Finding stale_waiver(const Location& location, fact::StaleWaiver facts, const Report& report) {
  const Level level = report.kind == ReportKind::Check ? Level::Warning : Level::Note;
  return about_waiver(RuleId::StaleWaiver, level, location, std::move(facts), report);
}

Finding invalid_waiver(const Location& location, fact::InvalidWaiver facts, const Report& report) {
  return about_waiver(RuleId::InvalidWaiver, Level::Warning, location, std::move(facts), report);
}

bool runs_rule(RuleId rule, const Coverage& coverage, const Report& report) {
  return kind_of(rule_of(rule)) == report.kind && !llvm::is_contained(coverage.idle_rules, rule);
}

/// Waivers remove scopes from a finding; it is suppressed when none is left.
class Waiving {
 public:
  explicit Waiving(Report& report) : report_(report), waived_(report.findings.size()) {}

  const std::vector<Finding>& findings() const { return report_.findings; }

  /// With no scopes, on all. Gives whether the finding holds on any of them.
  bool waive(const Finding& finding, const std::vector<std::string>& scopes,
             const std::string& reason) {
    if (!scopes.empty() && without(finding.scopes(), scopes) == finding.scopes()) return false;
    Waived& waived = waived_[&finding - report_.findings.data()];
    llvm::append_range(waived.scopes, scopes.empty() ? finding.scopes() : scopes);
    if (!llvm::is_contained(waived.reasons, reason)) waived.reasons.push_back(reason);
    return true;
  }

  void finish() {
    std::vector<Finding> kept;
    for (auto [finding, waived] : llvm::zip_equal(report_.findings, waived_)) {
      if (!waived.reasons.empty()) {
        std::vector<std::string> left = without(finding.scopes(), waived.scopes);
        if (left.empty()) {
          report_.suppressed.push_back(
              {std::move(finding), "waiver", llvm::join(waived.reasons, "; ")});
          continue;
        }
        for (Occurrence& occurrence : std::exchange(finding.occurrences, {})) {
          const bool stands = llvm::is_contained(left, occurrence.scope);
          (stands ? finding.occurrences : finding.waived).push_back(std::move(occurrence));
        }
      }
      kept.push_back(std::move(finding));
    }
    report_.findings = std::move(kept);
  }

 private:
  struct Waived {
    std::vector<std::string> scopes;
    std::vector<std::string> reasons;
  };

  Report& report_;
  std::vector<Waived> waived_;
};

bool covers_file(const Waiver& waiver, const Location& location) {
  if (matches(waiver.file, location.file())) return true;
  // A header's name has fewer folders when it is named alone than when its tree is.
  return is_plain_name(waiver.file) && absolute_path(location).ends_with("/" + waiver.file);
}

bool covers(const Waiver& waiver, const Finding& finding) {
  // A report shows the constants that lack one name under that name, and one of the two rules.
  const std::string missing = missing_name_of(finding);
  if (!missing.empty() && waiver.subject == missing &&
      (waiver.rule == finding.rule || waiver.rule == RuleId::IoctlUnresolved)) {
    return covers_file(waiver, finding.location);
  }
  return waiver.rule == finding.rule && matches(waiver.subject, finding.subject) &&
         matches(waiver.member, finding.member) && covers_file(waiver, finding.location);
}

using DeclarationVisitor =
    llvm::function_ref<void(const Unit&, const std::string&, const Location&)>;

void for_each_declaration(const std::vector<Interface>& interfaces, DeclarationVisitor visit) {
  for (const Interface& interface : interfaces) {
    for (const Unit& unit : interface.units) {
      for (const RecordPtr& record : unit.records) visit(unit, record->name, record->location);
      for (const Enumeration& entry : unit.enumerations) visit(unit, entry.name, entry.location);
      for (const Constant& constant : unit.constants) visit(unit, constant.name, constant.location);
    }
  }
}

/// Whether a run of only some headers has seen the one thing that the waiver is about.
bool sees_subject(const Waiver& waiver, const std::vector<Interface>& interfaces) {
  if (!is_plain_name(waiver.subject)) return false;
  bool seen = false;
  for_each_declaration(interfaces, [&](const Unit&, const std::string& name, const Location& at) {
    seen |= name == waiver.subject && covers_file(waiver, at);
  });
  return seen;
}

bool could_have_used(const Waiver& waiver, const std::vector<Interface>& interfaces,
                     const Coverage& coverage, const Report& report) {
  if (!runs_rule(*waiver.rule, coverage, report) || !report.unchecked.empty()) return false;
  const bool sees_scopes =
      waiver.scopes.empty() ? coverage.all_scopes : without(waiver.scopes, report.scopes).empty();
  return sees_scopes && (coverage.all_headers || sees_subject(waiver, interfaces));
}

/// The finding that an unused waiver was probably meant for.
std::optional<std::pair<RuleId, std::string>> near_miss(const Waiver& waiver,
                                                        const std::vector<Finding>& findings) {
  const auto is_named = [&](llvm::StringRef name) {
    return name == waiver.subject || name.ends_with(" " + waiver.subject);
  };
  for (const Finding& finding : findings) {
    const bool is_near =
        is_named(finding.subject) || llvm::any_of(finding.affected_names(), is_named);
    if (is_near && finding.level != Level::Note) return std::pair(finding.rule, finding.subject);
  }
  return std::nullopt;
}

/// Gives a finding for each waiver that is stale.
std::vector<Finding> apply_spec_waivers(const Spec& spec, const std::vector<Interface>& interfaces,
                                        const Coverage& coverage, const Report& report,
                                        Waiving& waiving) {
  std::vector<Finding> stale;
  for (const Waiver& waiver : spec.waivers) {
    bool used = false;
    for (const Finding& finding : waiving.findings()) {
      if (covers(waiver, finding)) used |= waiving.waive(finding, waiver.scopes, waiver.reason);
    }
    if (used || !could_have_used(waiver, interfaces, coverage, report)) continue;
    stale.push_back(
        stale_waiver(waiver.location,
                     {*waiver.rule, waiver.subject.empty() ? waiver.file : waiver.subject,
                      near_miss(waiver, waiving.findings())},
                     report));
  }
  return stale;
}

struct CommentedFile {
  std::vector<CommentWaiver> waivers;
  /// Checked itself, rather than only included, so that all its findings are at hand.
  bool checked = false;
};

std::vector<CommentedFile> commented_files(const std::vector<Interface>& interfaces,
                                           const std::vector<Finding>& findings) {
  std::vector<CommentedFile> files;
  llvm::DenseSet<const SourceFile*> scanned;
  std::set<std::pair<std::string_view, std::string_view>> listed;
  const auto add = [&](const Location& location, bool checked) {
    if (!location.source || !scanned.insert(location.source.get()).second) return;
    std::vector<CommentWaiver> waivers = find_comment_waivers(location.source);
    if (waivers.empty() || !listed.emplace(location.file(), location.source->content).second)
      return;
    files.push_back({std::move(waivers), checked});
  };
  for_each_declaration(interfaces, [&](const Unit& unit, const std::string&, const Location& at) {
    if (at.file() == unit.header) add(at, true);
  });
  for (const Finding& finding : findings) add(finding.location, false);
  return files;
}

/// The findings on the comment's line, or else those of the record that opens there.
std::vector<const Finding*> findings_under(const CommentWaiver& comment,
                                           const std::vector<Finding>& findings) {
  std::vector<const Finding*> here;
  std::vector<const Finding*> inside;
  for (const Finding& finding : findings) {
    if (finding.rule != comment.rule) continue;
    if (comment.targets(finding.location)) here.push_back(&finding);
    if (comment.targets(finding.subject_location)) inside.push_back(&finding);
  }
  return here.empty() ? inside : here;
}

/// Gives a finding if the comment waives nothing.
std::optional<Finding> apply_comment(const CommentWaiver& comment, bool may_be_stale,
                                     const Report& report, Waiving& waiving) {
  if (comment.flaw) return invalid_waiver(comment.location, *comment.flaw, report);
  const auto findings = findings_under(comment, waiving.findings());
  if (findings.empty()) {
    if (!may_be_stale) return {};
    return stale_waiver(comment.location, {comment.rule}, report);
  }
  const auto is_the_same = [&](const Finding* other) {
    return other->subject == findings.front()->subject && other->member == findings.front()->member;
  };
  if (!llvm::all_of(findings, is_the_same)) {
    return invalid_waiver(
        comment.location,
        {fact::InvalidWaiver::Flaw::FitsSeveral, std::string(rule_name(comment.rule))}, report);
  }
  for (const Finding* finding : findings) waiving.waive(*finding, {}, comment.reason);
  return {};
}

}  // namespace

void apply_policy(const Spec& spec, const std::vector<Interface>& interfaces,
                  const Coverage& coverage, Report& report) {
  set_levels(spec, report.findings);

  Waiving waiving(report);
  std::vector<Finding> faults = apply_spec_waivers(spec, interfaces, coverage, report, waiving);
  for (const CommentedFile& file : commented_files(interfaces, report.findings)) {
    const bool sees_all = file.checked && coverage.all_scopes && report.unchecked.empty();
    for (const CommentWaiver& comment : file.waivers) {
      const bool may_be_stale =
          sees_all && !comment.flaw && runs_rule(comment.rule, coverage, report);
      std::optional<Finding> fault = apply_comment(comment, may_be_stale, report, waiving);
      if (fault && !comment.location.source->foreign) faults.push_back(std::move(*fault));
    }
  }
  waiving.finish();

  set_levels(spec, faults);
  llvm::append_range(report.findings, faults);
  report.findings = merge_scopes(std::move(report.findings));
}

}  // namespace abiparity
