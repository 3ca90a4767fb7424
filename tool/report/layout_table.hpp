#pragma once

#include <llvm/Support/raw_ostream.h>

#include <optional>
#include <string>
#include <vector>

#include "model/record.hpp"

namespace abiparity {

struct LayoutRow {
  /// A Field::path, or "(padding)".
  std::string label;
  /// One for each record; empty where it has no such member.
  std::vector<std::optional<BitRange>> ranges;
};

/// The members and holes of one record's layouts, side by side.
std::vector<LayoutRow> layout_rows(const std::vector<const Record*>& layouts);

/// Keeps a long table's rows where the layouts part, and one on each side of those. What is left
/// out becomes a row without ranges.
std::vector<LayoutRow> abridge(std::vector<LayoutRow> rows, std::string_view member);

void write_layout_table(const std::vector<std::string>& titles, const std::vector<LayoutRow>& rows,
                        unsigned indent, llvm::raw_ostream& out);

}  // namespace abiparity
