#include "diff.hpp"

#include <cmath>
#include <filesystem>

#include "flame_graph.hpp"
#include "report.hpp"

namespace pmu64::monitor {
namespace {

// "cycles" of "cycles:u" and of "cycles/period=9/".
std::string_view bare_event(const RecordedEvent& event) {
  const std::string_view name = event.name;
  if (event.attr.type == wire::event_type::tracepoint) return name;
  return name.substr(
      0, name.find_first_of(event.attr.type > wire::event_type::breakpoint ? ":" : ":/"));
}

// One recording's samples, by event.
class Side {
 public:
  Side(const InputOptions& input, const DiffOptions& options) : input_(input) {
    const bool as_table = !options.flame_graph_path;
    const std::vector<bool> chosen = chosen_events(events(), options.event);
    const auto tree_of = [&](const ResolvedSample& sample) -> CallTree& {
      const FrameKeys keys{.command = !as_table, .object = as_table};
      return trees
          .try_emplace(sample.event, keys, nullptr, as_table ? &options.input.filter : nullptr)
          .first->second;
    };
    input_.read(
        [&](const ResolvedSample& sample) {
          if (chosen[sample.event]) tree_of(sample).add(sample);
        },
        ProfileOptions::Detail::inlined, !as_table || options.children,
        as_table ? CodeFilter::left_to_visitor : CodeFilter::in_any_frame);
    if (!trees.empty()) return;
    input_.finish();
    raise_about(input.path, {Errc::malformed_data, "has no samples to compare"});
  }

  std::span<const RecordedEvent> events() { return input_.profile().reader().events(); }
  bool has_inlined_frames() const {
    return std::ranges::any_of(trees,
                               [](const auto& entry) { return entry.second.has_inlined_frames(); });
  }
  void finish() const { input_.finish(); }

  std::map<std::uint32_t, CallTree> trees;

 private:
  RecordingInput input_;
};

// The first event that has samples in both.
std::pair<std::uint32_t, std::uint32_t> common_event(Side& before, Side& after) {
  for (const auto& [old_event, old_tree] : before.trees) {
    for (const auto& [new_event, new_tree] : after.trees) {
      if (bare_event(before.events()[old_event]) == bare_event(after.events()[new_event]))
        return {old_event, new_event};
    }
  }
  Error{Errc::invalid_argument,
        "the recordings are of different events, " +
            printable(before.events()[before.trees.begin()->first].name) + " and " +
            printable(after.events()[after.trees.begin()->first].name),
        "record both with the same -e"}
      .raise();
}

// By name alone, since the two builds may have other paths, and other calls inlined.
std::map<std::string, double> shares_of(const CallTree& tree, bool with_children) {
  struct Sum {
    std::uint64_t period = 0;
    std::size_t covered_until = 0;  // A recursive function counts once in each stack.
  };
  std::map<std::pair<std::string_view, std::string_view>, Sum> sums;
  const std::vector<FlatNode> nodes = flattened(tree);
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const FrameName& name = *nodes[index].name;
    if (!name.is_code() || name.is_left_out) continue;
    const std::string_view where = name.kind == FrameName::Kind::kernel ? "kernel"
                                   : name.symbol == "[unknown]"
                                       ? name.object.substr(name.object.rfind('/') + 1)
                                       : "";
    Sum& sum = sums[{name.symbol, where}];
    if (!with_children) sum.period += nodes[index].self.period;
    if (with_children && index >= sum.covered_until)
      sum = {sum.period + nodes[index].total, nodes[index].end};
  }
  std::map<std::string, double> shares;
  for (const auto& [key, sum] : sums) {
    if (sum.period == 0) continue;
    shares[std::string(key.first) +
           (key.second.empty() ? "" : " (" + std::string(key.second) + ')')] =
        100 * static_cast<double>(sum.period) / static_cast<double>(tree.total().period);
  }
  return shares;
}

void print_changes(const CallTree& before, const CallTree& after, const std::string& event,
                   const DiffOptions& options, TextOutput& out) {
  struct Change {
    double old_share = 0;
    double change = 0;
    std::string name;
  };
  std::map<std::string, double> new_shares = shares_of(after, options.children);
  std::vector<Change> rows;
  for (const auto& [name, share] : shares_of(before, options.children)) {
    rows.push_back({share, new_shares[name] - share, name});
    new_shares.erase(name);
  }
  for (const auto& [name, share] : new_shares) rows.push_back({0, share, name});
  std::ranges::sort(rows, {}, [](const Change& row) {
    return std::pair(-std::abs(row.change), std::string_view(row.name));
  });

  if (!options.quiet) {
    // Shares alone would not tell a function that got slower from others that got faster.
    const CallTree::Weight& was = before.total();
    const CallTree::Weight& now = after.total();
    out.put("# Event '" + printable(event) + "'\n# Samples: " + std::to_string(was.samples) +
            " before, " + std::to_string(now.samples) + " after\n# Event count (approx.): " +
            std::to_string(was.period) + " before, " + std::to_string(now.period) +
            printed(" after (%+.2f%%)",
                    100 * static_cast<double>(now.period) / static_cast<double>(was.period) - 100) +
            "\n#\n# Baseline     Delta  Symbol\n# ........  ........  ......\n#\n");
  }
  for (const Change& row : rows) {
    if (std::abs(row.change) >= options.least_percent)
      out.put(printed("%9.2f%%%+9.2f%%  ", row.old_share, row.change) + row.name + '\n');
  }
}

}  // namespace

int run_diff(const DiffOptions& options) {
  InputOptions old_input = options.input;
  old_input.path = options.old_path;
  for (const std::string& path : {old_input.path, options.input.path}) {
    if (std::error_code missing;
        options.flame_graph_path &&
        std::filesystem::equivalent(*options.flame_graph_path, path, missing))
      Error{Errc::invalid_argument, "the flame graph would replace a recording"}.raise();
  }
  Side before(old_input, options);
  Side after(options.input, options);
  const auto [old_event, new_event] = common_event(before, after);
  const CallTree& old_tree = before.trees.at(old_event);
  const CallTree& new_tree = after.trees.at(new_event);
  if (before.has_inlined_frames() != after.has_inlined_frames())
    warn(
        "only one recording has inlined frames; if the other lacks debug information, add "
        "--no-inline");

  TextOutput out;
  const std::string& event = after.events()[new_event].name;
  if (options.flame_graph_path) {
    write_flame_graph(new_tree, event, *options.flame_graph_path, out, &old_tree);
  } else {
    print_changes(old_tree, new_tree, event, options, out);
  }
  out.flush();
  before.finish();
  after.finish();
  return 0;
}

}  // namespace pmu64::monitor
