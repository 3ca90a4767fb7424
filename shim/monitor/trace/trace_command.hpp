// The command line of `pmu64 trace`, for main.cpp.
#pragma once

#include "options.hpp"
#include "trace.hpp"

namespace pmu64::monitor {

inline void add_trace_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<TraceOptions>();
  CLI::App& trace = *app.add_subcommand("trace", "Decode an Arm CoreSight snapshot");
  trace.add_option("SNAPSHOT_DIR", options->folder, "The folder that holds snapshot.ini")
      ->type_name("")
      ->required();
  auto* period = add_count(trace, "--period", options->period,
                           "Print every Nth instruction of each source (default: 1)");
  trace.add_flag("--branches", options->branches, "Print taken branches instead")->excludes(period);
  trace.callback([options, &status] { status = run_trace(*options); });
}

}  // namespace pmu64::monitor
