#include "call_graph.hpp"

#include "messages.hpp"

namespace pmu64::monitor {
namespace {

struct Branch {
  const FrameName* name = nullptr;
  NodeWeights nodes;
  std::uint64_t period = 0;
  std::string margin;  // What precedes each of its lines.
  bool is_last = false;
  bool continues = false;  // It has all the weight of the frame before it.
};

std::string label_of(const FrameName& name) {
  if (name.symbol.empty())
    return name.source.empty() ? std::string(name.object.substr(name.object.rfind('/') + 1))
                               : source_text(name);
  return name.line == 0 ? symbol_text(name) : symbol_text(name) + ' ' + source_text(name);
}

// The widest first.
std::vector<Branch> branches_of(const std::vector<FlatNode>& nodes, const NodeWeights& from,
                                bool to_callers, double least_period) {
  std::map<FrameName, Branch> by_name;
  const auto add = [&](std::size_t node, std::uint64_t period) {
    Branch& branch = by_name[*nodes[node].name];
    branch.name = nodes[node].name;
    branch.nodes.emplace_back(node, period);
    branch.period += period;
  };
  for (const auto& [node, period] : from) {
    const std::size_t parent = nodes[node].parent;
    if (to_callers && nodes[parent].name->kind != FrameName::Kind::command) add(parent, period);
    for (std::size_t child = node + 1; !to_callers && child < nodes[node].end;
         child = nodes[child].end)
      add(child, nodes[child].total);
  }
  std::vector<Branch> branches;
  for (auto& [name, branch] : by_name) {
    if (static_cast<double>(branch.period) >= least_period) branches.push_back(std::move(branch));
  }
  std::ranges::sort(branches, [](const Branch& left, const Branch& right) {
    return std::tie(right.period, *left.name) < std::tie(left.period, *right.name);
  });
  return branches;
}

}  // namespace

std::string symbol_text(const FrameName& name) {
  return std::string(name.symbol).append(name.is_inlined ? " (inlined)" : "");
}

std::string source_text(const FrameName& name) {
  if (name.line == 0 && name.source.find('/') == std::string_view::npos)
    return std::string(name.source) + ":?";
  return std::string(name.source.substr(name.source.rfind('/') + 1)) + ':' +
         std::to_string(name.line);
}

std::vector<FlatNode> flattened(const CallTree& tree) {
  std::vector<FlatNode> nodes;
  std::vector<std::size_t> path;
  const auto close_down_to = [&](std::size_t depth) {
    for (; path.size() > depth; path.pop_back()) nodes[path.back()].end = nodes.size();
  };
  tree.walk([&](const CallTree::Node& node) {
    close_down_to(node.depth);
    nodes.push_back(
        {&node.name, node.self, node.total.period, path.empty() ? nodes.size() : path.back()});
    path.push_back(nodes.size() - 1);
  });
  close_down_to(0);
  return nodes;
}

// In the shape of perf's. Without recursion, since a stack may have thousands of frames.
void print_call_graph(const std::vector<FlatNode>& nodes, const NodeWeights& row,
                      std::uint64_t total_period, const CallGraphOptions& options,
                      TextOutput& out) {
  const double one_percent = static_cast<double>(total_period) / 100;
  std::vector<Branch> unprinted;
  const auto add_branches = [&](const NodeWeights& from, std::uint64_t period,
                                const std::string& margin) {
    std::vector<Branch> branches =
        branches_of(nodes, from, options.direction == CallGraphOptions::Direction::callers,
                    options.least_percent * one_percent);
    for (auto branch = branches.rbegin(); branch != branches.rend(); ++branch) {
      branch->margin = margin;
      branch->is_last = branch == branches.rbegin();
      branch->continues = branch->period == period;
      unprinted.push_back(std::move(*branch));
    }
  };
  add_branches(row, 0, std::string(12, ' '));
  if (unprinted.empty()) return;
  while (!unprinted.empty()) {
    Branch branch = std::move(unprinted.back());
    unprinted.pop_back();
    out.put(branch.margin);
    if (!branch.continues) {
      const std::string share = printed("%c--%.2f%%--", branch.is_last ? '`' : '|',
                                        static_cast<double>(branch.period) / one_percent);
      out.put(share);
      branch.margin.append(branch.is_last ? " " : "|").append(share.size() - 1, ' ');
    }
    out.put(label_of(*branch.name) + '\n');
    add_branches(branch.nodes, branch.period, branch.margin);
  }
  out.put('\n');
}

}  // namespace pmu64::monitor
