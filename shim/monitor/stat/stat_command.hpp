// The command line of `pmu64 stat`, for main.cpp.
#pragma once

#include "options.hpp"
#include "stat.hpp"

namespace pmu64::monitor {

inline void add_stat_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<StatOptions>();
  CLI::App& stat = *app.add_subcommand("stat", "Count events");
  stat.add_option("-e,--event", options->events, "Events, by perf's names")
      ->type_name("EVENTS")
      ->allow_extra_args(false);
  stat.add_option("-x,--field-separator", options->separator, "Print value,unit,event,... columns")
      ->type_name("SEP");
  stat.add_option("-o,--output", options->output, "Print to this file instead of stderr")
      ->type_name("FILE");
  stat.add_option("-I,--interval-print", options->interval_ms, "Print every MS milliseconds")
      ->type_name("MS")
      ->check(CLI::Range(1, 86'400'000).description(""));
  add_count(stat, "-r,--repeat", options->runs, "Run the command N times, and print the means")
      ->excludes("-I");
  stat.add_flag("-d,--detailed", options->detail, "Add cache events; more with -dd and -ddd");
  stat.add_flag("-j,--json-output", options->json, "Print a JSON object for each count")
      ->excludes("-x");
  stat.add_flag("--per-thread", options->per_thread, "Print each thread of -p, -t or -a by itself");
  stat.add_flag("-A,--no-aggr", options->per_cpu, "Print each CPU of -a or -C by itself")
      ->excludes("--per-thread");
  add_workload_options(stat, options->workload);
  stat.get_option("-G")->excludes("--per-thread");
  stat.callback([options, &status] { status = run_stat(*options); });
}

}  // namespace pmu64::monitor
