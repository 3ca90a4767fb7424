#include <llvm/ADT/StringExtras.h>

#include "report/details.hpp"
#include "report/summary.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

/// The runner undoes exactly these escapes, and no others.
std::string escaped(llvm::StringRef words, llvm::StringRef special) {
  std::string result;
  for (const char byte : words) {
    if (special.contains(byte)) {
      result += "%" + llvm::toHex(llvm::StringRef(&byte, 1));
    } else {
      result += byte;
    }
  }
  return printable(result);
}

void annotate(Level level, const Location& place, const std::string& title,
              const std::string& message, llvm::raw_ostream& out) {
  static constexpr const char* commands[] = {"notice", "warning", "error"};
  const auto property = [](llvm::StringRef value) { return escaped(value, "%\r\n:,"); };
  out << "::" << commands[static_cast<int>(level)] << " ";
  if (!place.path().empty()) out << "file=" << property(place.path()) << ",";
  if (place.line != 0) out << "line=" << place.line << ",";
  if (place.column != 0) out << "col=" << place.column << ",";
  out << "title=" << property(title) << "::" << escaped(message, "%\r\n") << "\n";
}

}  // namespace

void write_github(const Report& report, const ReportStyle& style, llvm::raw_ostream& out) {
  // First, since GitHub shows only a step's first ten errors as annotations.
  for (const UncheckedHeader& header : group_unchecked(report.unchecked)) {
    annotate(Level::Error, {}, text("abiparity: {0}", header.extent()), header.sentence(), out);
  }
  for (const Finding* finding : worst_first(report, style.show_notes)) {
    // The log shows an annotation without its file.
    annotate(finding->level, finding->location, text("abiparity: {0}", rule_name(finding->rule)),
             plain_description(*finding) + "\nAt: " + printable(place_of(finding->location)), out);
  }
  out << summarize(report) << "\n";
}

}  // namespace abiparity
