// The calls of a kernel audit in the HTML report: a row for each driver, which opens to its calls.

#pragma once

#include "report/html_entry.hpp"

namespace abiparity {

/// Gives each entry the calls that its finding speaks for.
void attach_calls(const AuditSummary& audit, std::vector<HtmlEntry>& entries);

void write_calls_panel(const AuditSummary& audit, const std::vector<HtmlEntry>& entries,
                       llvm::raw_ostream& out);

}  // namespace abiparity
