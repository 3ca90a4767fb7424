#include "report/summary.hpp"

#include <llvm/ADT/StringExtras.h>

#include <map>
#include <set>

#include "report/calls.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

/// "0 errors" must not be the first words about an audit that read little.
bool is_mostly_unchecked(const Report& report) {
  if (!report.audit) return false;
  std::set<std::string_view> unread;
  for (const Unchecked& entry : report.unchecked) {
    if (!entry.is_partial) unread.insert(entry.file);
  }
  return 2 * unread.size() > report.audit->source_count ||
         2 * report.audit->count(CallVerdict::Unknown) > report.audit->calls.size();
}

}  // namespace

std::string count_of(std::size_t count, std::string_view noun) {
  return text("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

std::string_view overall_verdict(const Report& report) {
  if (report.count(Level::Error) > 0) return "breaking";
  if (!report.unchecked.empty()) return "unknown";
  return report.count(Level::Warning) > 0 ? "review" : "compatible";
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
  const std::string exports = count_of(report.export_count.value_or(0), "export");
  line += text(" in {0} on {1}",
               !report.export_count       ? read
               : report.header_count == 0 ? exports
                                          : exports + " and " + read,
               llvm::join(report.scopes, ", "));
  if (report.only_flags_differ || report.export_count) {
    const std::string_view verdict = overall_verdict(report);
    line.insert(0, verdict == "breaking"  ? "The ABI breaks: "
                   : verdict == "unknown" ? "The ABI holds as far as it was read: "
                                          : "The ABI holds: ");
  }
  if (report.audit) line += summarize_calls(*report.audit);

  const std::size_t waived = std::ranges::count(report.suppressed, "waiver", &Suppressed::by);
  if (waived > 0) line += text("; {0} waived", waived);
  if (const std::size_t rest = report.suppressed.size() - waived) {
    line += text("; {0} in the baseline", rest);
  }
  if (report.out_of_focus > 0) line += text("; {0} left out as asked", report.out_of_focus);
  if (report.lacks_symbols)
    line += "; one side holds no typedefs, functions or macros, so those were not compared";
  if (report.lacks_readings)
    line += "; the snapshot holds only the main reading, so no other was compared";
  const std::vector<std::string> counts = count_unchecked(report);
  if (counts.empty()) return line;
  return is_mostly_unchecked(report) ? llvm::join(counts, " and ") + "; in what was read, " + line
                                     : line + "; " + llvm::join(counts, "; ");
}

const char* file_noun(const Report& report) {
  return report.audit || report.is_mirror ? "file" : "header";
}

std::vector<std::string> count_unchecked(const Report& report) {
  std::map<std::string_view, bool> is_partial;
  for (const Unchecked& entry : report.unchecked) {
    is_partial.try_emplace(entry.file, true).first->second &= entry.is_partial;
  }
  std::vector<std::string> counts;
  for (const bool partial : {false, true}) {
    if (const std::size_t count = llvm::count(llvm::make_second_range(is_partial), partial)) {
      counts.push_back(text("{0} {1}", count_of(count, file_noun(report)),
                            UncheckedHeader{.is_partial = partial}.extent()));
    }
  }
  return counts;
}

std::string UncheckedHeader::sentence() const {
  return text("{0} was {1} on {2}: {3}", printable(file), extent(), llvm::join(abis, ", "),
              printable(reason));
}

std::vector<UncheckedHeader> group_unchecked(const std::vector<Unchecked>& unchecked) {
  std::map<std::tuple<bool, std::string_view, std::string_view>, UncheckedHeader> groups;
  for (const Unchecked& entry : unchecked) {
    const UncheckedHeader blank{entry.file, entry.reason, {}, entry.is_partial};
    UncheckedHeader& group =
        groups.try_emplace({entry.is_partial, entry.file, entry.reason}, blank).first->second;
    if (!llvm::is_contained(group.abis, entry.abi)) group.abis.push_back(entry.abi);
    llvm::append_range(group.subjects, entry.subjects);
  }
  const auto headers = llvm::make_second_range(groups);
  return {headers.begin(), headers.end()};
}

std::string printable(std::string_view bytes) {
  std::string shown = as_utf8(bytes);
  const auto is_control = [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7f; };
  std::ranges::replace_if(shown, is_control, '?');
  return shown;
}

}  // namespace abiparity
