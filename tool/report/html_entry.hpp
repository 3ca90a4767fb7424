// One finding of the HTML report, as it reads on all its pairs and on each alone.

#pragma once

#include <string>

#include "report/formats.hpp"

namespace abiparity {

struct HtmlEntry {
  const Finding* finding;
  /// What the filters count it under: its level's name, "waived" or "baseline".
  std::string group;
  /// Unique on the page.
  std::string id;
  const Suppressed* accepted = nullptr;
  /// Whether the filters show its group to begin with.
  bool is_ticked = true;
  /// In a kernel audit: the calls that the finding speaks for.
  std::vector<const AuditedCall*> calls;
};

void write_html_entry(const HtmlEntry& entry, const ReportStyle& style, bool is_open,
                      llvm::raw_ostream& out);

}  // namespace abiparity
