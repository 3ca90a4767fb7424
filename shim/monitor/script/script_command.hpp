// The command line of `pmu64 script`, for main.cpp.
#pragma once

#include "filter_options.hpp"
#include "script.hpp"

namespace pmu64::monitor {

inline void add_script_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<ScriptOptions>();
  CLI::App& script = *app.add_subcommand("script", "Print a perf.data file, one sample a line");
  add_input_options(script, options->input);
  add_filter_options(script, options->input);
  script.add_option("-F,--fields", options->fields, "Some of " + field_names())
      ->type_name("FIELDS");
  script.add_flag("--ns", options->layout.nanoseconds, "Print times to the nanosecond");
  auto* hide = script.add_flag("-G,--hide-call-graph", options->layout.hide_call_graph,
                               "Leave callchains out");
  script
      .add_flag("--show-call-graph", options->layout.call_graph,
                "Print a line for each frame, as perf script does")
      ->excludes(hide);
  script.add_flag("--header", options->header, "First print where and how it was recorded");
  script.callback([options, &status] { status = run_script(*options); });
}

}  // namespace pmu64::monitor
