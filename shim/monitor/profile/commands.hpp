// The command lines of record, script and trace. In a header, so that CLI11 is compiled once.
#pragma once

#include <CLI/App.hpp>
#include <charconv>
#include <limits>
#include <memory>

#include "record.hpp"
#include "script.hpp"
#include "trace.hpp"
#include "workload_options.hpp"

namespace pmu64::monitor {

// CLI11 alone would read -1 as 2^64 - 1, and 010 as 8.
template <class T>
CLI::Option* add_count(CLI::App& command, const char* name, T& count, const char* help) {
  const auto parse = [name, &count](const std::string& text) {
    const char* end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data(), end, count);
    if (parsed.ec != std::errc() || parsed.ptr != end || count == 0) {
      throw CLI::ValidationError(name, "'" + text + "' is not a whole number from 1 to " +
                                           std::to_string(std::numeric_limits<T>::max()));
    }
  };
  return command.add_option_function<std::string>(name, parse, help)->type_name("N");
}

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

inline void add_script_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<ScriptOptions>();
  CLI::App& script = *app.add_subcommand("script", "Print a perf.data file, one sample a line");
  script.add_option("-i,--input", options->input, "The file (default: perf.data), or - for stdin")
      ->type_name("FILE");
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
  add_count(script, "--sort-window", options->sort_window_mib,
            "Hold at most N MiB of records to sort them by time (default: 64)");
  script.callback([options, &status] { status = run_script(*options); });
}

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

inline void add_profile_commands(CLI::App& app, int& status) {
  add_record_command(app, status);
  add_script_command(app, status);
  add_trace_command(app, status);
}

}  // namespace pmu64::monitor
