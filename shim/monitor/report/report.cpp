#include "report.hpp"

#include <filesystem>
#include <fstream>

#include "firefox.hpp"
#include "flame_graph.hpp"
#include "pprof.hpp"

namespace pmu64::monitor {
namespace {

void print_folded(const CallTree& tree, TextOutput& out) {
  std::string stack;
  std::vector<std::size_t> lengths{0};  // Of `stack`, before each depth's name.
  tree.walk([&](const CallTree::Node& node) {
    lengths.resize(node.depth + 1);
    stack.resize(lengths.back());
    if (node.depth > 0) stack += ';';
    // A Rust name may hold the separator.
    std::ranges::replace_copy(node.name.symbol, std::back_inserter(stack), ';', ':');
    lengths.push_back(stack.size());
    if (node.self.samples == 0) return;
    out.put(stack);
    out.put(' ');
    out.decimal(tree.weight_of(node.self));
    out.put('\n');
  });
}

void write_output(const std::string& bytes, const std::string& path, TextOutput& out) {
  if (path == "-") return out.put(bytes);
  std::ofstream file(path, std::ios::binary);
  if (!(file << bytes << std::flush)) Error::from_errno("cannot write " + path, errno).raise();
}

void warn_of_no_samples(const ReportOptions& options) {
  warn(options.input.filter == FilterOptions{} ? "the recording has no samples"
                                               : "no sample passes the filters");
}

template <class Export>
int write_export(const ReportOptions& options, const std::string& path, RecordingInput& input,
                 const std::vector<bool>& chosen) {
  Export samples(input.profile());
  bool is_empty = true;
  input.read(
      [&](const ResolvedSample& sample) {
        if (!chosen[sample.event]) return;
        is_empty = false;
        samples.add(sample);
      },
      ProfileOptions::Detail::inlined, true, CodeFilter::in_any_frame);
  if (is_empty) warn_of_no_samples(options);
  TextOutput out;
  write_output(samples.bytes(), path, out);
  out.flush();
  input.finish();
  return 0;
}

std::string table_heading(const Profile& profile) {
  std::string heading = "# Total Lost Samples: " + std::to_string(profile.lost_samples()) + '\n';
  if (profile.throttles() > 0) {
    heading += "# Throttled: " + counted(profile.throttles(), "time") +
               printed(", for up to %.1f ms; what ran then is missing below\n",
                       static_cast<double>(profile.throttled_time()) / 1e6);
  }
  return heading + "#\n";
}

}  // namespace

void write_flame_graph(const CallTree& tree, const std::string& event, const std::string& path,
                       TextOutput& out, const CallTree* baseline) {
  const bool as_svg = path.ends_with(".svg") || path.ends_with(".SVG");
  write_output(flame_graph(tree, event, as_svg, baseline), path, out);
}

// A name may leave out the modifiers, such as the ":u" that an ordinary user's event gets.
std::vector<bool> chosen_events(std::span<const RecordedEvent> events, const std::string& name) {
  std::vector<bool> chosen;
  std::string names;
  for (const RecordedEvent& event : events) {
    chosen.push_back(name.empty() || event.name == name || event.name.starts_with(name + ':'));
    names += (names.empty() ? "" : ", ") + printable(event.name);
  }
  if (std::ranges::count(chosen, true) > 0) return chosen;
  Error{Errc::invalid_argument, "the recording has no event '" + name + "'", "it has " + names}
      .raise();
}

int run_report(const ReportOptions& options) {
  for (const auto& path : {options.flame_graph_path, options.pprof_path, options.firefox_path}) {
    if (std::error_code missing;
        path && std::filesystem::equivalent(*path, options.input.path, missing))
      Error{Errc::invalid_argument, "the output would replace the recording",
            "give the recording with -i"}
          .raise();
  }
  RecordingInput input(options.input);
  const auto events = input.profile().reader().events();
  const std::vector<bool> chosen = chosen_events(events, options.event);
  if (options.pprof_path)
    return write_export<PprofExport>(options, *options.pprof_path, input, chosen);
  if (options.firefox_path)
    return write_export<FirefoxExport>(options, *options.firefox_path, input, chosen);
  const bool as_table = !options.folded && !options.flame_graph_path;
  const FrameKeys keys =
      as_table ? options.table.keys() : FrameKeys{.object = false, .mode = !options.folded};

  if (keys.cpu && (events.front().attr.sample_type & wire::sample_field::cpu) == 0)
    Error{Errc::invalid_argument, "the samples do not have their CPU", "record with --sample-cpu"}
        .raise();

  using Detail = ProfileOptions::Detail;
  std::map<std::uint32_t, CallTree> trees;  // By event.
  const auto tree_of = [&](const ResolvedSample& sample) -> CallTree& {
    return trees
        .try_emplace(sample.event, keys, &input.profile(),
                     as_table ? &options.input.filter : nullptr)
        .first->second;
  };
  const bool has_graphs = options.table.graph.direction != CallGraphOptions::Direction::none;
  input.read(
      [&](const ResolvedSample& sample) {
        if (chosen[sample.event]) tree_of(sample).add(sample);
      },
      keys.symbol || keys.source ? Detail::inlined : Detail::objects,
      !as_table || options.table.children || has_graphs,
      as_table ? CodeFilter::left_to_visitor : CodeFilter::in_any_frame,
      [&](const ResolvedSample& sample) {
        if (as_table && chosen[sample.event]) tree_of(sample).add_to_total(sample);
      });

  TextOutput out;
  if (trees.empty()) warn_of_no_samples(options);
  if (as_table) {
    if (!options.table.quiet) out.put(table_heading(input.profile()));
    for (const auto& [event, tree] : trees)
      print_table(tree, events[event].name, options.table, out);
  } else {
    if (trees.empty()) trees.try_emplace(std::ranges::find(chosen, true) - chosen.begin(), keys);
    const auto& [first, tree] = *trees.begin();
    const std::string& name = events[first].name;
    options.folded ? print_folded(tree, out)
                   : write_flame_graph(tree, name, *options.flame_graph_path, out);
    if (trees.size() > 1) {
      warn("this shows " + printable(name) + " and leaves out " +
           counted(trees.size() - 1, "other event") + "; choose with --event");
    }
  }
  out.flush();
  input.finish();
  return 0;
}

}  // namespace pmu64::monitor
