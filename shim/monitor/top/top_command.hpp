// The command line of `pmu64 top`, for main.cpp.
#pragma once

#include "options.hpp"
#include "top.hpp"

namespace pmu64::monitor {

inline void add_top_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<TopOptions>();
  CLI::App& top = *app.add_subcommand("top", "Show which functions are hot now");
  top.add_option("-e,--event", options->events, "Events (default: cycles, or else cpu-clock)")
      ->type_name("EVENTS")
      ->allow_extra_args(false);
  auto* period = add_count(top, "-c,--count", options->recorder.period, "Sample once in N events");
  add_count(top, "-F,--freq", options->recorder.frequency,
            "Sample N times a second (default: 1000)")
      ->excludes(period);
  top.add_option("-d,--delay", options->delay_seconds, "Seconds for each table (default: 2)")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.1, 86'400.0).description(""));
  add_count(top, "-E,--entries", options->entries, "Show N rows (default: what fits the terminal)");
  add_count(top, "--iterations", options->iterations, "End after N tables");
  top.add_option("-s,--sort", options->table.columns,
                 "The columns, of comm, pid, tid, dso and symbol (default: dso,symbol)")
      ->type_name("KEYS")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(CLI::CheckedTransformer(column_names()).description(""));
  top.add_flag("-n,--show-nr-samples", options->table.sample_counts,
               "Add a column with the number of samples");
  top.add_flag("-K,--hide_kernel_symbols", options->table.hides_kernel,
               "Leave out the kernel's rows");
  top.add_flag("-U,--hide_user_symbols", options->table.hides_user, "Leave out the programs' rows");
  top.add_flag("--stdio,-z,--zero")->description("Accepted as in perf; both always hold");
  add_workload_options(top, options->workload);
  top.callback([options, &status] { status = run_top(*options); });
}

}  // namespace pmu64::monitor
