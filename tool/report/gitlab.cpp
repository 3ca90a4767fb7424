// GitLab's Code Quality report, which a merge request shows beside its changes.

#include <llvm/Support/JSON.h>

#include "report/details.hpp"
#include "report/summary.hpp"
#include "report/words/words.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

struct Issue {
  std::string check;
  const char* severity;
  std::string description;
  std::string details;
  std::string fingerprint;
  std::string path;
  std::uint32_t line = 0;
};

void write_issue(const Issue& issue, llvm::json::OStream& json) {
  using llvm::json::Object;
  json.object([&] {
    json.attribute("type", "issue");
    json.attribute("check_name", issue.check);
    json.attribute("description", issue.description);
    json.attribute("content", Object{{"body", issue.details}});
    json.attribute("severity", issue.severity);
    json.attribute("fingerprint", issue.fingerprint);
    // GitLab drops a report in which an issue lacks either.
    json.attribute("location", Object{{"path", issue.path.empty() ? "." : as_utf8(issue.path)},
                                      {"lines", Object{{"begin", std::max(issue.line, 1U)}}}});
  });
}

}  // namespace

void write_gitlab(const Report& report, const ReportStyle& style, llvm::raw_ostream& out) {
  static constexpr const char* severities[] = {"info", "minor", "major"};
  const FindingIds fingerprints(report);
  llvm::json::OStream json(out, 1);
  json.array([&] {
    for (const UncheckedHeader& header : group_unchecked(report.unchecked)) {
      const std::string sentence = header.sentence();
      write_issue({header.is_partial ? "checked-in-part" : "not-checked", "critical", sentence,
                   sentence, digest_of(text("{0}{1}", header.file, sentence)), header.file},
                  json);
    }
    for (const Finding* finding : worst_first(report, style.show_notes)) {
      write_issue(
          {std::string(rule_name(finding->rule)), severities[static_cast<int>(finding->level)],
           printable(words_for(*finding).message), plain_description(*finding),
           fingerprints.of(*finding), finding->location.path(), finding->location.line},
          json);
    }
  });
  out << "\n";
}

}  // namespace abiparity
