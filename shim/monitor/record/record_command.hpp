// The command line of `pmu64 record`, for main.cpp.
#pragma once

#include "options.hpp"
#include "record.hpp"

namespace pmu64::monitor {

inline void add_record_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<RecordOptions>();
  CLI::App& record = *app.add_subcommand("record", "Sample events into a perf.data file");
  record.add_option("-e,--event", options->events, "Events (default: cycles, or else cpu-clock)")
      ->type_name("EVENTS")
      ->allow_extra_args(false);
  auto* period = add_count(record, "-c,--count", options->period, "Sample once in N events");
  add_count(record, "-F,--freq", options->frequency, "Sample N times a second (default: 4000)")
      ->excludes(period);
  record.add_flag("-g", options->callchains, "Record callchains, by frame pointers");
  record.add_flag("-d,--data", options->data_addresses, "Record data addresses");
  record.add_flag("-b,--branch-any", options->branches, "Record the hardware's branch stack");
  record.add_flag("--sample-cpu", options->cpu, "Record the CPU, as -a and -C do");
  add_count(record, "-m,--mmap-pages", options->pages, "Pages in each ring (default: 128)");
  record
      .add_option("-o,--output", options->output, "The file (default: perf.data), or - for stdout")
      ->type_name("FILE");
  record.add_flag("-q,--quiet", options->quiet, "Report only errors and lost samples");
  add_workload_options(record, options->workload);
  record.callback([options, &status] { status = run_record(*options); });
}

}  // namespace pmu64::monitor
