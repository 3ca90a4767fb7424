// A record's members and holes on several sides, as a table of plain text.

#pragma once

#include <llvm/Support/raw_ostream.h>

#include <string>
#include <vector>

#include "model/finding.hpp"

namespace abiparity {

/// An occurrence's two layouts. A long table keeps the rows around `member` and where they part.
void write_layout_table(const Occurrence& occurrence, std::string_view member, unsigned indent,
                        llvm::raw_ostream& out);

/// One record on any number of sides, whole, with its place and alignment. A side that lacks it
/// has null.
void write_layouts(const std::vector<std::string>& titles,
                   const std::vector<const Record*>& layouts, llvm::raw_ostream& out);

}  // namespace abiparity
