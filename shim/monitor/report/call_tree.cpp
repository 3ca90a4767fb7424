#include "call_tree.hpp"

namespace pmu64::monitor {

void CallTree::add(const ResolvedSample& sample) {
  using Kind = FrameName::Kind;
  std::size_t depth = 0;
  std::uint32_t node = descend(0, depth++, {sample.command, {}, Kind::command});
  const auto enter = [&](const Location& frame) {
    const bool in_kernel = frame.mode == CpuMode::kernel || frame.mode == CpuMode::guest_kernel;
    node =
        descend(node, depth++, {frame.symbol, frame.object, in_kernel ? Kind::kernel : Kind::user});
  };
  if (sample.stack_end != StackEnd::complete)
    node = descend(node, depth++, {"[truncated]", {}, Kind::truncation});
  for (std::size_t index = sample.stack.size(); index > 0; --index) enter(sample.stack[index - 1]);
  // A callchain may leave out the kernel's part, or the user's.
  if (sample.stack.empty() || sample.stack.front().mode != sample.location.mode)
    enter(sample.location);

  // A recording need not hold periods.
  const Weight weight{1, sample.period != 0 ? sample.period : 1};
  nodes_[node].self += weight;
  total_ += weight;
  has_stacks_ = has_stacks_ || !sample.stack.empty();
}

std::uint32_t CallTree::descend(std::uint32_t parent, std::size_t depth, const FrameName& seen) {
  using Kind = FrameName::Kind;
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): only the addresses are compared.
  const Step step{seen.symbol.data(), seen.object.data(), parent, seen.kind};
  if (depth < last_path_.size() && last_path_[depth].first == step) return last_path_[depth].second;

  const auto [known, is_new] = steps_.try_emplace(step);
  if (is_new) {
    const auto shown = [](bool is_key, std::string_view text) {
      return !is_key ? "" : text.empty() ? "[unknown]" : text;
    };
    FrameName name = seen;
    if (seen.kind == Kind::command) name.symbol = shown(keys_.command, seen.symbol);
    if (seen.kind == Kind::user || seen.kind == Kind::kernel) {
      name = {shown(keys_.symbol, seen.symbol), shown(keys_.object, seen.object),
              keys_.mode ? seen.kind : Kind::user};
    }
    const auto [child, is_new_node] = children_.try_emplace({parent, name}, nodes_.size());
    if (is_new_node) nodes_.push_back({name, parent});
    known->second = child->second;
  }
  if (depth >= last_path_.size()) last_path_.resize(depth + 1);
  last_path_[depth] = *known;
  return known->second;
}

void CallTree::walk(const Visitor& visit) const {
  std::vector<Weight> totals(nodes_.size());
  for (std::size_t node = nodes_.size() - 1; node > 0; --node) {
    totals[node] += nodes_[node].self;
    totals[nodes_[node].parent] += totals[node];
  }
  const auto first_child = [&](std::uint32_t parent) {
    return children_.lower_bound({parent, {{}, {}, {}}});
  };
  // Without recursion, since a stack may have thousands of frames.
  std::vector path{std::pair(std::uint32_t{0}, first_child(0))};
  while (!path.empty()) {
    auto& [parent, next] = path.back();
    if (next == children_.end() || next->first.first != parent) {
      path.pop_back();
      continue;
    }
    const std::uint32_t node = next++->second;
    visit({nodes_[node].name, nodes_[node].self, totals[node], path.size() - 1});
    path.emplace_back(node, first_child(node));
  }
}

}  // namespace pmu64::monitor
