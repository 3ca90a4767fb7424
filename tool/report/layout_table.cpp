#include "report/layout_table.hpp"

#include <llvm/ADT/StringExtras.h>

#include "model/layout.hpp"
#include "report/merged_rows.hpp"
#include "report/row_keys.hpp"
#include "report/summary.hpp"
#include "report/words/words.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

constexpr std::size_t whole_table_rows = 12;
constexpr std::size_t most_differing_rows = 8;

struct LayoutRow {
  /// A Field::path, or "(padding)".
  std::string label;
  /// One for each record; empty where it has no such member.
  std::vector<std::optional<BitRange>> ranges;
};

bool differs_in_size(const LayoutRow& row) {
  return !llvm::all_equal(llvm::map_range(
      row.ranges, [](const auto& range) { return range ? range->end - range->begin + 1 : 0; }));
}

std::vector<LayoutRow> layout_rows(const std::vector<const Record*>& layouts) {
  MergedRows<LayoutRow> rows;
  const bool has_go = llvm::any_of(layouts, is_written_in_go);
  for (std::size_t column = 0; column < layouts.size(); ++column) {
    if (!layouts[column]) continue;
    rows.start_sequence();
    const auto add = [&](const std::string& key, const std::string& label, BitRange range) {
      LayoutRow& row = rows.next(key);
      if (row.label.empty()) row.label = label;
      row.ranges.resize(layouts.size());
      row.ranges[column] = range;
    };
    const std::vector<BitRange> gaps = holes(*layouts[column]);
    auto gap = gaps.begin();
    const auto add_gaps = [&](std::uint64_t up_to, const std::string& before) {
      for (std::string key = " " + before; gap != gaps.end() && gap->end <= up_to; key += " ") {
        add(key, "(padding)", *gap++);
      }
    };
    for (const Field& field : flatten(*layouts[column])) {
      if (!field.is_leaf() && !field.member->type.is_array()) continue;
      add_gaps(field.member->bit_offset, field.path);
      add(row_key(field, has_go), field.path, {field.member->bit_offset, field.member->bit_end()});
    }
    add_gaps(UINT64_MAX, "");
  }
  return rows.take();
}

/// Keeps a long table's rows where the layouts part, and one on each side of those. What is left
/// out becomes a row without ranges.
std::vector<LayoutRow> abridge(std::vector<LayoutRow> rows, std::string_view member) {
  if (rows.size() <= whole_table_rows) return rows;
  std::vector<bool> kept(rows.size());
  std::size_t differing = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool stands_out = differs_in_size(rows[i]) && ++differing <= most_differing_rows;
    if (!stands_out && rows[i].label != member) continue;
    std::fill(kept.begin() + static_cast<std::ptrdiff_t>(i > 0 ? i - 1 : 0),
              kept.begin() + static_cast<std::ptrdiff_t>(std::min(i + 2, rows.size())), true);
  }
  kept.back() = true;

  std::vector<LayoutRow> shown;
  for (std::size_t i = 0; i < rows.size();) {
    std::size_t end = i;
    while (!kept[end]) ++end;
    if (end - i > 1) {
      shown.push_back({text("({0} more)", end - i)});
      i = end;
    } else {
      shown.push_back(std::move(rows[i++]));
    }
  }
  return shown;
}

void write_rows(const std::vector<std::string>& titles, const std::vector<LayoutRow>& rows,
                unsigned indent, llvm::raw_ostream& out) {
  std::vector<std::vector<std::string>> lines{{""}};
  llvm::append_range(lines.back(), titles);
  for (const LayoutRow& row : rows) {
    lines.push_back({row.label});
    for (const auto& range : row.ranges)
      lines.back().push_back(range ? describe_range(*range) : "");
  }
  std::vector<std::size_t> widths(titles.size() + 1, 7);
  for (const auto& cells : lines) {
    for (auto [width, cell] : llvm::zip(widths, cells)) width = std::max(width, cell.size());
  }
  for (const auto& cells : lines) {
    std::string line;
    for (const auto& [width, cell] : llvm::zip(widths, cells)) {
      line += cell + std::string(width + 2 - cell.size(), ' ');
    }
    out.indent(indent) << llvm::StringRef(line).rtrim() << "\n";
  }
}

}  // namespace

void write_layout_table(const Occurrence& occurrence, std::string_view member, unsigned indent,
                        llvm::raw_ostream& out) {
  const auto [left, right] = layout_titles(occurrence);
  const auto rows = layout_rows({occurrence.records.left.get(), occurrence.records.right.get()});
  write_rows({left, right}, abridge(rows, member), indent, out);
}

void write_layouts(const std::vector<std::string>& titles,
                   const std::vector<const Record*>& layouts, llvm::raw_ostream& out) {
  const Record& any = **llvm::find_if(layouts, std::identity());
  out << printable(text("{0}:{1}: {2}", any.location.path(), any.location.line, any.name)) << "\n";
  std::vector<LayoutRow> rows = layout_rows(layouts);
  LayoutRow& whole = rows.emplace_back(LayoutRow{"(whole)"});
  std::vector<std::string> alignments;
  for (const auto& [title, record] : llvm::zip(titles, layouts)) {
    whole.ranges.push_back(record ? std::optional(BitRange{0, record->size * 8}) : std::nullopt);
    if (record) alignments.push_back(text("{0} on {1}", record->align, title));
  }
  write_rows(titles, rows, 2, out);
  out << "  aligned to " << llvm::join(alignments, ", ") << "\n";
}

}  // namespace abiparity
