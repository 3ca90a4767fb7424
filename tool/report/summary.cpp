#include "report/summary.hpp"

#include <llvm/ADT/StringExtras.h>

#include <map>
#include <set>

#include "report/calls.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace abiparity {

std::string count_of(std::size_t count, std::string_view noun) {
  return text("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

std::string summarize(const Report& report) {
  const std::size_t errors = report.count(Level::Error);
  const std::size_t warnings = report.count(Level::Warning);
  std::string line = report.kind == ReportKind::Check
                         ? count_of(errors, "error") + " and " + count_of(warnings, "warning")
                         : text("{0} breaking, {1} to review and {2} compatible", errors, warnings,
                                report.count(Level::Note));
  const std::string read = report.audit ? count_of(report.audit->source_count, "source file")
                           : report.is_mirror
                               ? count_of(report.record_count, "copied record")
                               : text("{0} ({1})", count_of(report.header_count, "header"),
                                      count_of(report.record_count, "record"));
  line += text(" in {0} on {1}", read, llvm::join(report.scopes, ", "));
  if (report.audit) line += summarize_calls(*report.audit);

  const std::size_t waived = std::ranges::count(report.suppressed, "waiver", &Suppressed::by);
  if (waived > 0) line += text("; {0} waived", waived);
  if (const std::size_t rest = report.suppressed.size() - waived) {
    line += text("; {0} in the baseline", rest);
  }
  if (report.out_of_focus > 0) line += text("; {0} left out as asked", report.out_of_focus);
  if (report.lacks_symbols)
    line += "; one side holds no typedefs, functions or macros, so those were not compared";
  std::set<std::string_view> unchecked;
  for (const Unchecked& entry : report.unchecked) unchecked.insert(entry.file);
  if (!unchecked.empty()) line += text("; {0} could not be checked", unchecked.size());
  return line;
}

std::vector<UncheckedHeader> group_unchecked(const std::vector<Unchecked>& unchecked) {
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> groups;
  for (const Unchecked& entry : unchecked) groups[{entry.file, entry.reason}].push_back(entry.abi);
  std::vector<UncheckedHeader> headers;
  headers.reserve(groups.size());
  for (auto& [key, abis] : groups) headers.push_back({key.first, key.second, std::move(abis)});
  return headers;
}

std::string printable(std::string_view bytes) {
  std::string shown = as_utf8(bytes);
  const auto is_control = [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7f; };
  std::ranges::replace_if(shown, is_control, '?');
  return shown;
}

}  // namespace abiparity
