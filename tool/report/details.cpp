#include "report/details.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA256.h>

#include <set>

#include "abi/rule_catalog.hpp"
#include "report/summary.hpp"
#include "support/error.hpp"

namespace abiparity {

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
    further.push_back(text("{0} [{1}]", other.message, other.rule));
  }
  std::vector<std::string> affected;
  affected.reserve(finding.affects.size());
  for (const Affected& item : finding.affects) {
    affected.push_back(item.detail.empty() ? item.name : item.name + " " + item.detail);
  }
  add("Cause", {finding.cause});
  add("And", std::move(further));
  add("Also", std::move(affected));
  add("Fix", {finding.advice});
  return details;
}

std::string plain_description(const Finding& finding) {
  std::string words = printable(finding.message);
  for (const Detail& detail : details_of(finding, most_listed)) {
    for (const std::string& line : detail.lines) {
      words += text("\n{0}: {1}", detail.label, printable(line));
    }
  }
  return words + "\nOn: " + llvm::join(finding.scopes, ", ");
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

std::string fingerprint_of(const Finding& finding) {
  const std::string key =
      llvm::join_items('\0', finding.rule, level_name(finding.level, ReportKind::Check),
                       finding.location.file(), finding.subject, finding.member);
  const auto hash = llvm::SHA256::hash(llvm::arrayRefFromStringRef(key));
  return llvm::toHex(llvm::ArrayRef(hash).take_front(16), /*LowerCase=*/true);
}

std::vector<const Rule*> rules_of(const std::vector<const Finding*>& findings) {
  std::set<std::string_view> ids;
  for (const Finding* finding : findings) {
    ids.insert(finding->rule);
    for (const Finding& other : finding->further) ids.insert(other.rule);
  }
  std::vector<const Rule*> rules;
  for (const std::string_view id : ids) {
    if (const Rule* rule = find_rule(id)) rules.push_back(rule);
  }
  return rules;
}

const char* title_of(const Report& report) {
  return report.kind == ReportKind::Check ? "abiparity check" : "abiparity drift";
}

}  // namespace abiparity
