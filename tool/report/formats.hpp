// The report formats that --format chooses from. Each is one function in a file of its own.

#pragma once

#include <llvm/Support/raw_ostream.h>

#include <span>
#include <string>
#include <string_view>

#include "model/finding.hpp"

namespace abiparity {

struct ReportStyle {
  /// Show notes and compatible changes, which all formats but JSON may fold away.
  bool show_notes = false;
  /// Text: one line a failing finding or unchecked header, and nothing else.
  bool quiet = false;
  Level failing_level = Level::Error;
  bool colour = false;
  /// In `drift`: what the user calls the old and the new version.
  Both<std::string> versions;
  /// Writes a cure's edits as a unified diff. Without it, a report shows none.
  std::string (*diff_of)(const Cure&) = nullptr;
};

struct Format {
  std::string_view name;
  void (*write)(const Report&, const ReportStyle&, llvm::raw_ostream&);
};

std::span<const Format> formats();
/// The one that a file's name asks for, else text.
const Format& format_for_file(llvm::StringRef path);

void write_text(const Report& report, const ReportStyle& style, llvm::raw_ostream& out);
void write_json(const Report& report, const ReportStyle& style, llvm::raw_ostream& out);
void write_sarif(const Report& report, const ReportStyle& style, llvm::raw_ostream& out);
void write_markdown(const Report& report, const ReportStyle& style, llvm::raw_ostream& out);
void write_html(const Report& report, const ReportStyle& style, llvm::raw_ostream& out);
void write_github(const Report& report, const ReportStyle& style, llvm::raw_ostream& out);
void write_gitlab(const Report& report, const ReportStyle& style, llvm::raw_ostream& out);

}  // namespace abiparity
