#include "call_tree.hpp"

namespace pmu64::monitor {

namespace {

std::string_view as_key(bool is_key, std::string_view text) {
  return !is_key ? "" : text.empty() ? "[unknown]" : text;
}

// A recording need not hold periods.
CallTree::Weight weight_in(const ResolvedSample& sample) {
  return {1, sample.period != 0 ? sample.period : 1};
}

}  // namespace

template <class MakeName>
std::uint32_t CallTree::descend(std::size_t depth, const Step& step, MakeName make_name) {
  if (depth < last_path_.size() && last_path_[depth].first == step) return last_path_[depth].second;
  const auto [known, is_new] = steps_.try_emplace(step);
  if (is_new) {
    const FrameName name = make_name();
    const auto [child, is_new_node] = children_.try_emplace({step.parent, name}, nodes_.size());
    if (is_new_node) nodes_.push_back({name, step.parent});
    known->second = child->second;
  }
  if (depth >= last_path_.size()) last_path_.resize(depth + 1);
  last_path_[depth] = *known;
  return known->second;
}

FrameName CallTree::name_of(const Location& frame, const Step& step, SourcePosition position) {
  has_inlined_frames_ = has_inlined_frames_ || frame.is_inlined;
  return {as_key(keys_.symbol, frame.symbol),
          as_key(keys_.object, frame.object),
          keys_.mode ? step.kind : FrameName::Kind::user,
          keys_.inlining && frame.is_inlined,
          filter_ != nullptr && !filter_->takes(frame),
          as_key(keys_.source, position.path.empty() ? frame.symbol : position.path),
          position.line};
}

// NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): only the addresses are compared.
void CallTree::add(const ResolvedSample& sample) {
  using Kind = FrameName::Kind;
  const std::array task{keys_.pid ? sample.sample.pid() : 0, keys_.tid ? sample.sample.tid() : 0,
                        keys_.cpu ? sample.sample.cpu() : 0};
  std::size_t depth = 0;
  std::uint32_t node =
      descend(depth++, {sample.command.data(), {}, 0, Kind::command, {}, {}, task}, [&] {
        return FrameName{
            .symbol = as_key(keys_.command, sample.command), .kind = Kind::command, .task = task};
      });
  if (keys_.pid) {
    std::string_view& name = process_names_[task[0]];
    if (name.empty() || sample.sample.tid() == task[0]) name = sample.command;
  }
  if (sample.stack_end != StackEnd::complete) {
    node = descend(depth++, {{}, {}, node, Kind::truncation},
                   [] { return FrameName{"[truncated]", {}, Kind::truncation}; });
  }
  for (std::size_t index = sample.frames.size(); index > 0; --index) {
    const Location& frame = sample.frames[index - 1];
    const bool in_kernel = frame.mode == CpuMode::kernel || frame.mode == CpuMode::guest_kernel;
    const SourcePosition position =
        keys_.source ? profile_->source_position(frame) : SourcePosition{};
    const Step step{frame.symbol.data(),
                    frame.object.data(),
                    node,
                    in_kernel ? Kind::kernel : Kind::user,
                    frame.is_inlined,
                    position.path.data(),
                    {position.line}};
    node = descend(depth++, step, [&] { return name_of(frame, step, position); });
  }
  nodes_[node].self += weight_in(sample);
  add_to_total(sample);
  has_stacks_ = has_stacks_ || !sample.stack.empty() || sample.stack_end != StackEnd::complete;
}
// NOLINTEND(bugprone-suspicious-stringview-data-usage)

void CallTree::add_to_total(const ResolvedSample& sample) {
  const Weight weight = weight_in(sample);
  if (total_.samples == 0) first_period_ = weight.period;
  periods_differ_ = periods_differ_ || weight.period != first_period_;
  total_ += weight;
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
