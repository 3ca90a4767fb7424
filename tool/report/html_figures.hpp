// The pictures under a finding of the HTML report.

#pragma once

#include <llvm/Support/raw_ostream.h>

#include "report/finding_views.hpp"

namespace abiparity {

/// Pairs that look alike share one picture, whose heading names those that are chosen.
void write_html_figures(const std::vector<FindingView>& views, llvm::raw_ostream& out);

}  // namespace abiparity
