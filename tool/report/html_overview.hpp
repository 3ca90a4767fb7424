// The panels above the findings of the HTML report, from which a reader starts.

#pragma once

#include <vector>

#include "report/html_entry.hpp"

namespace abiparity {

/// Each row links to the findings that tell more.
void write_unchecked_panel(const Report& report, const std::vector<HtmlEntry>& entries,
                           llvm::raw_ostream& out);

/// A row for each file, the worst first, with its findings counted by group. Nothing for one file.
void write_files_panel(const Report& report, const std::vector<HtmlEntry>& entries,
                       llvm::raw_ostream& out);

}  // namespace abiparity
