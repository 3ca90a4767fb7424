// The command line of `pmu64 diff`, for main.cpp.
#pragma once

#include "diff.hpp"
#include "filter_options.hpp"

namespace pmu64::monitor {

inline void add_diff_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<DiffOptions>();
  CLI::App& diff =
      *app.add_subcommand("diff", "Show how two recordings differ, a row for each function");
  diff.add_option("OLD", options->old_path, "The recording from before (default: perf.data.old)")
      ->type_name("");
  diff.add_option("NEW", options->input.path, "The one from after (default: perf.data)")
      ->type_name("");
  add_input_options(diff, options->input);
  diff.remove_option(diff.get_option("--input"));
  add_filter_options(diff, options->input);
  diff.add_option("--flamegraph", options->flame_graph_path,
                  "Draw the new stacks, coloured by their change")
      ->type_name("FILE");
  diff.add_option("-e,--event", options->event, "This event (default: the first with samples)")
      ->type_name("EVENT");
  diff.add_flag("--children", options->children, "Add to each function what it called");
  diff.add_option("--percent-limit", options->least_percent, "Leave out the smaller changes")
      ->type_name("PERCENT")
      ->check(CLI::Range(0.0, 100.0).description(""));
  diff.add_flag("-q,--quiet", options->quiet, "Print the table without its headings");
  diff.callback([options, &status] { status = run_diff(*options); });
}

}  // namespace pmu64::monitor
