#include "report/details.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/SHA256.h>

#include <map>

#include "abi/rule_catalog.hpp"
#include "report/summary.hpp"
#include "report/words/words.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

/// A proven cure speaks for the whole subject. Without one, each fault has its own advice.
std::vector<std::string> advice_lines(const Finding& finding) {
  if (finding.further.empty() || !finding.cure.summary.empty()) return {words_for(finding).advice};
  llvm::MapVector<std::string, llvm::SetVector<llvm::StringRef>, llvm::StringMap<unsigned>> members;
  for (const Finding* fault : faults_of(finding)) {
    const std::string advice = words_for(*fault).advice;
    if (advice.empty()) continue;
    auto& names = members[advice];
    if (!fault->member.empty()) names.insert(fault->member);
  }
  std::vector<std::string> lines;
  for (const auto& [advice, names] : members) {
    const auto listed = names.getArrayRef().take_front(most_listed);
    const std::size_t rest = names.size() - listed.size();
    lines.push_back(names.empty() ? advice
                                  : text("for '{0}'{1}, {2}", llvm::join(listed, "', '"),
                                         rest == 0 ? "" : text(" and {0} more", rest), advice));
  }
  return lines;
}

}  // namespace

std::vector<const Finding*> faults_of(const Finding& finding) {
  std::vector<const Finding*> faults{&finding};
  for (const Finding& other : finding.further) llvm::append_range(faults, faults_of(other));
  return faults;
}

std::vector<Detail> details_of(const Finding& finding, std::size_t most) {
  std::vector<Detail> details;
  const auto add = [&](const char* label, std::vector<std::string> lines) {
    std::erase(lines, "");
    if (lines.empty()) return;
    if (lines.size() - 1 > most) {
      lines[most] = text("({0} more)", lines.size() - most);
      lines.resize(most + 1);
    }
    details.push_back({label, std::move(lines)});
  };
  std::vector<std::string> further;
  further.reserve(finding.further.size());
  for (const Finding& other : finding.further) {
    further.push_back(text("{0} [{1}]", words_for(other).message, rule_name(other.rule)));
  }
  const Wording words = words_for(finding);
  add("Cause", {words.cause});
  add("Original", {original_of(finding)});
  add("Path", {words.path});
  add("Elsewhere", other_figures(finding));
  add("And", std::move(further));
  add("Also", affected_lines(finding));
  add("Fix", advice_lines(finding));
  return details;
}

std::string plain_description(const Finding& finding) {
  std::string words = printable(words_for(finding).message);
  for (const Detail& detail : details_of(finding, most_listed)) {
    for (const std::string& line : detail.lines) {
      words += text("\n{0}: {1}", detail.label, printable(line));
    }
  }
  return words + "\nOn: " + llvm::join(finding.scopes(), ", ");
}

const Occurrence* first_with_layouts(const Finding& finding) {
  for (const Occurrence* occurrence : finding.all_occurrences()) {
    if (occurrence->records.left) return occurrence;
  }
  return nullptr;
}

std::vector<const Finding*> worst_first(const Report& report, bool with_notes) {
  std::vector<const Finding*> findings;
  for (const Finding& finding : report.findings) {
    if (with_notes || finding.level != Level::Note) findings.push_back(&finding);
  }
  std::ranges::stable_sort(findings, std::greater(), &Finding::level);
  return findings;
}

std::string place_of(const Location& location) {
  return location.line == 0 ? location.path() : text("{0}:{1}", location.path(), location.line);
}

std::string named_place(const Location& location) {
  return location.line == 0 ? location.file() : text("{0}:{1}", location.file(), location.line);
}

std::string original_of(const Finding& finding) {
  const RecordPtr& original = finding.occurrences.front().records.right;
  if (!original || original->location.file().empty() || rule_of(finding.rule).group != "mirror")
    return "";
  return text("'{0}' in {1}", original->name, named_place(original->location));
}

std::string digest_of(llvm::StringRef key) {
  const auto hash = llvm::SHA256::hash(llvm::arrayRefFromStringRef(key));
  return llvm::toHex(llvm::ArrayRef(hash).take_front(16), /*LowerCase=*/true);
}

FindingIds::FindingIds(const Report& report) {
  llvm::StringMap<unsigned> uses;
  const auto add = [&](const Finding& it) {
    std::string key =
        llvm::join_items('\0', rule_name(it.rule), level_name(it.level, ReportKind::Check),
                         it.location.file(), it.subject, it.member);
    // A function may hold several such faults, and each must outlast the mending of the others.
    if (it.is_one_expression) {
      key += '\0';
      llvm::copy_if(it.location.source_line(), std::back_inserter(key), std::not_fn(llvm::isSpace));
    }
    if (const unsigned use = ++uses[key]; use > 1)
      key = llvm::join_items('\0', key, llvm::utostr(use));
    names_[&it] = digest_of(key);
  };
  llvm::for_each(report.findings, add);
  for (const Suppressed& accepted : report.suppressed) add(accepted.finding);
}

std::vector<const Rule*> rules_of(const std::vector<const Finding*>& findings) {
  std::map<std::string_view, RuleId> by_name;
  for (const Finding* finding : findings) {
    by_name[rule_name(finding->rule)] = finding->rule;
    for (const Finding& other : finding->further) by_name[rule_name(other.rule)] = other.rule;
  }
  std::vector<const Rule*> rules;
  rules.reserve(by_name.size());
  for (const auto& [name, id] : by_name) rules.push_back(&rule_of(id));
  return rules;
}

const char* title_of(const Report& report) {
  if (report.audit) return "abiparity audit";
  if (report.is_mirror) return "abiparity mirror";
  return report.kind == ReportKind::Check ? "abiparity check" : "abiparity drift";
}

}  // namespace abiparity
