#include "report_table.hpp"

#include <algorithm>
#include <array>

#include "messages.hpp"

namespace pmu64::monitor {
namespace {

// One long name must not push the other rows' later columns off the screen.
constexpr std::size_t max_column_width = 80;

struct Row {
  std::array<std::string, 3> names;  // By SortKey.
  CallTree::Weight self;
  std::uint64_t children = 0;
  std::uint32_t open_calls = 0;  // While walking: a recursive function counts once in each stack.
};

std::vector<Row> rows_of(const CallTree& tree) {
  using Kind = FrameName::Kind;
  std::map<std::pair<std::string_view, FrameName>, Row> by_name;
  std::string_view command;
  std::vector<Row*> path;
  tree.walk([&](const CallTree::Node& node) {
    for (; path.size() > node.depth; path.pop_back()) {
      if (path.back() != nullptr) --path.back()->open_calls;
    }
    if (node.name.kind == Kind::command) command = node.name.symbol;
    const bool is_code = node.name.kind == Kind::user || node.name.kind == Kind::kernel;
    Row* row = path.emplace_back(is_code ? &by_name[{command, node.name}] : nullptr);
    if (row == nullptr) return;
    row->self += node.self;
    if (row->open_calls++ == 0) row->children += node.total.period;
  });
  std::vector<Row> rows;
  for (auto& [key, row] : by_name) {
    const FrameName& name = key.second;
    row.names = {std::string(key.first),
                 std::string(name.object.substr(name.object.rfind('/') + 1)),
                 (name.kind == Kind::kernel ? "[k] " : "[.] ") + std::string(name.symbol)};
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace

FrameKeys TableOptions::keys() const {
  const auto has = [&](SortKey key) { return std::ranges::find(columns, key) != columns.end(); };
  return {has(SortKey::command), has(SortKey::object), has(SortKey::symbol), has(SortKey::symbol)};
}

void print_table(const CallTree& tree, const std::string& event, const TableOptions& options,
                 TextOutput& out) {
  const bool with_children = options.children && tree.has_stacks();
  const auto percent = [&](std::uint64_t period) {
    return 100 * static_cast<double>(period) / static_cast<double>(tree.total().period);
  };
  const auto rank = [&](const Row& row) {
    return std::pair(with_children ? row.children : row.self.period, row.self.period);
  };
  std::vector<Row> rows = rows_of(tree);
  std::erase_if(rows, [&](const Row& row) {
    return rank(row).first == 0 || percent(rank(row).first) < options.least_percent;
  });
  std::ranges::sort(rows, [&](const Row& left, const Row& right) {
    return rank(left) != rank(right) ? rank(left) > rank(right) : left.names < right.names;
  });

  const std::array<std::string, 3> titles{"Command", "Shared Object", "Symbol"};
  std::array<std::size_t, 3> widths{};
  for (std::size_t key = 0; key < widths.size(); ++key) {
    widths[key] = titles[key].size();
    for (const Row& row : rows)
      widths[key] = std::max(widths[key], std::min(row.names[key].size(), max_column_width));
  }
  const auto put_line = [&](std::string line, const std::array<std::string, 3>& names) {
    for (const SortKey column : options.columns) {
      const auto key = static_cast<std::size_t>(column);
      line += printed("  %-*s", static_cast<int>(widths[key]), names[key].c_str());
    }
    out.put(line.erase(line.find_last_not_of(' ') + 1) + '\n');
  };

  if (!options.quiet) {
    out.put("# Samples: " + std::to_string(tree.total().samples) + " of event '" +
            printable(event) +
            "'\n# Event count (approx.): " + std::to_string(tree.total().period) + "\n#\n");
    put_line(std::string(with_children ? "# Children      Self" : "# Overhead") +
                 (options.sample_counts ? "       Samples" : ""),
             titles);
    put_line(
        std::string(with_children ? "# ........  ........" : "# ........") +
            (options.sample_counts ? "  ............" : ""),
        {std::string(widths[0], '.'), std::string(widths[1], '.'), std::string(widths[2], '.')});
    out.put("#\n");
  }
  for (const Row& row : rows) {
    put_line((with_children ? printed("%9.2f%%", percent(row.children)) : "") +
                 printed("%9.2f%%", percent(row.self.period)) +
                 (options.sample_counts
                      ? printed("%14llu", static_cast<unsigned long long>(row.self.samples))
                      : ""),
             row.names);
  }
  out.put('\n');
}

}  // namespace pmu64::monitor
