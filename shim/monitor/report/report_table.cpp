#include "report_table.hpp"

#include <algorithm>
#include <array>

#include "messages.hpp"

namespace pmu64::monitor {
namespace {

// One long name must not push the other rows' later columns off the screen.
constexpr std::size_t max_column_width = 80;

constexpr std::array<std::string_view, 7> column_titles{
    "Command", "Shared Object", "Symbol", "Source:Line", "Pid:Command", "Tid:Command", "CPU"};

struct Row {
  std::vector<std::string> names;  // By column.
  CallTree::Weight self;
  std::uint64_t children = 0;
  NodeWeights nodes;
  std::size_t covered_until = 0;  // A recursive function counts once in each stack.
};

std::string cell_of(SortKey key, const CallTree& tree, const FrameName& task,
                    const FrameName& code) {
  switch (key) {
    case SortKey::command:
      return std::string(task.symbol);
    case SortKey::object:
      return std::string(code.object.substr(code.object.rfind('/') + 1));
    case SortKey::symbol:
      return (code.kind == FrameName::Kind::kernel ? "[k] " : "[.] ") + symbol_text(code);
    case SortKey::source:
      return source_text(code);
    case SortKey::pid:
      return printed("%7d:", task.task[0]).append(tree.process_name(task.task[0]));
    case SortKey::tid:
      return printed("%7d:", task.task[1]).append(task.symbol);
    default:
      return printed("%03u", task.task[2]);
  }
}

std::vector<Row> rows_of(const CallTree& tree, const std::vector<FlatNode>& nodes,
                         const TableOptions& options, bool with_children) {
  std::map<std::pair<FrameName, FrameName>, Row> by_name;
  const FrameName* task = nullptr;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const FlatNode& node = nodes[index];
    if (node.name->kind == FrameName::Kind::command) task = node.name;
    if (!node.name->is_code() || node.name->is_left_out ||
        (!with_children && node.self.samples == 0))
      continue;
    Row& row = by_name[{*task, *node.name}];
    row.self += node.self;
    if (with_children && index < row.covered_until) continue;
    row.covered_until = node.end;
    row.children += node.total;
    if (options.graph.direction != CallGraphOptions::Direction::none)
      row.nodes.emplace_back(index, with_children ? node.total : node.self.period);
  }
  std::vector<Row> rows;
  for (auto& [key, row] : by_name) {
    for (const SortKey column : options.columns)
      row.names.push_back(cell_of(column, tree, key.first, key.second));
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace

FrameKeys TableOptions::keys() const {
  const auto has = [&](SortKey key) { return std::ranges::find(columns, key) != columns.end(); };
  const bool by_symbol = has(SortKey::symbol);
  return {has(SortKey::command) || has(SortKey::tid),
          has(SortKey::object),
          by_symbol,
          by_symbol,
          by_symbol,
          has(SortKey::source),
          has(SortKey::pid),
          has(SortKey::tid),
          has(SortKey::cpu)};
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
  const std::vector<FlatNode> nodes = flattened(tree);
  std::vector<Row> rows = rows_of(tree, nodes, options, with_children);
  std::erase_if(rows, [&](const Row& row) {
    return rank(row).first == 0 || percent(rank(row).first) < options.least_percent;
  });
  std::ranges::sort(rows, [&](const Row& left, const Row& right) {
    return rank(left) != rank(right) ? rank(left) > rank(right) : left.names < right.names;
  });

  std::vector<std::string> titles;
  std::vector<std::string> rules;  // Each as wide as its column.
  for (const SortKey key : options.columns) {
    std::size_t width = titles.emplace_back(column_titles[static_cast<std::size_t>(key)]).size();
    for (const Row& row : rows)
      width = std::max(width, std::min(row.names[rules.size()].size(), max_column_width));
    rules.emplace_back(width, '.');
  }
  const auto put_line = [&](std::string line, const std::vector<std::string>& names) {
    for (std::size_t column = 0; column < names.size(); ++column)
      line += printed("  %-*s", static_cast<int>(rules[column].size()), names[column].c_str());
    out.put(line.erase(line.find_last_not_of(' ') + 1) + '\n');
  };

  if (!options.quiet) {
    out.put("# Samples: " + std::to_string(tree.total().samples) + " of event '" +
            printable(event) +
            "'\n# Event count (approx.): " + std::to_string(tree.total().period) + "\n#\n");
    put_line(std::string(with_children ? "# Children      Self" : "# Overhead") +
                 (options.sample_counts ? "       Samples" : ""),
             titles);
    put_line(std::string(with_children ? "# ........  ........" : "# ........") +
                 (options.sample_counts ? "  ............" : ""),
             rules);
    out.put("#\n");
  }
  for (const Row& row : rows) {
    put_line((with_children ? printed("%9.2f%%", percent(row.children)) : "") +
                 printed("%9.2f%%", percent(row.self.period)) +
                 (options.sample_counts
                      ? printed("%14llu", static_cast<unsigned long long>(row.self.samples))
                      : ""),
             row.names);
    if (percent(rank(row).first) >= options.graph.least_percent)
      print_call_graph(nodes, row.nodes, tree.total().period, options.graph, out);
  }
  out.put('\n');
}

}  // namespace pmu64::monitor
