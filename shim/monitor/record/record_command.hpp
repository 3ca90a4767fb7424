// The command line of `pmu64 record`, for main.cpp.
#pragma once

#include "options.hpp"
#include "record.hpp"

namespace pmu64::monitor {

// fp, dwarf or dwarf,BYTES.
inline void choose_call_graph(const std::string& text, RecorderOptions& options) {
  options.call_graph = text == "fp" ? CallGraph::frame_pointers : CallGraph::dwarf;
  if (text == "fp" || text == "dwarf") return;
  constexpr std::string_view with_size = "dwarf,";
  const char* end = text.data() + text.size();
  std::uint16_t bytes = 0;
  if (!text.starts_with(with_size) ||
      std::from_chars(text.data() + with_size.size(), end, bytes).ptr != end || bytes == 0 ||
      bytes > 65528) {
    throw CLI::ValidationError(
        "--call-graph", "'" + text + "' is not fp, dwarf or dwarf,BYTES with 1 to 65528 bytes");
  }
  options.stack_bytes = (bytes + 7U) / 8 * 8;
}

// As in perf, a filter belongs to the -e before it, and several must all hold.
inline std::vector<EventList> event_lists(const CLI::App& record) {
  const CLI::Option* events = record.get_option("--event");
  const CLI::Option* filters = record.get_option("--filter");
  std::vector<EventList> lists;
  std::size_t filters_used = 0;
  for (const CLI::Option* option : record.parse_order()) {
    if (option == events) lists.push_back({events->results().at(lists.size())});
    if (option != filters) continue;
    if (lists.empty()) throw CLI::ValidationError("--filter", "must follow the -e of a tracepoint");
    const std::string& added = filters->results().at(filters_used++);
    std::string& filter = lists.back().filter;
    filter = filter.empty()
                 ? added
                 : std::string("(").append(filter).append(") && (").append(added).append(")");
  }
  return lists;
}

inline void add_record_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<RecordOptions>();
  RecorderOptions& recorder = options->recorder;
  CLI::App& record = *app.add_subcommand("record", "Sample events into a perf.data file");
  record.add_option("-e,--event", "Events (default: cycles, or else cpu-clock)")
      ->type_name("EVENTS")
      ->take_all();
  record.add_option("--filter", "A filter on the fields of the tracepoints in the last -e")
      ->type_name("FILTER")
      ->take_all();
  auto* period = add_count(record, "-c,--count", recorder.period, "Sample once in N events");
  add_count(record, "-F,--freq", recorder.frequency, "Sample N times a second (default: 4000)")
      ->excludes(period);
  record.add_flag_callback(
      "-g",
      [&recorder] {
        if (recorder.call_graph == CallGraph::none) recorder.call_graph = CallGraph::frame_pointers;
      },
      "Record callchains, by frame pointers");
  record
      .add_option_function<std::string>(
          "--call-graph",
          [&recorder](const std::string& text) { choose_call_graph(text, recorder); },
          "fp, or dwarf[,BYTES] to copy the stack and unwind it later")
      ->type_name("MODE");
  record.add_flag("-d,--data", recorder.data_addresses, "Record data addresses");
  record.add_flag("-b,--branch-any", recorder.branches, "Record the hardware's branch stack");
  record.add_flag("--sample-cpu", recorder.cpu, "Record the CPU, as -a and -C do");
  record.add_flag("-T,--timestamp")->description("Record each sample's time, which is always done");
  record
      .add_flag("-z{1},--compression-level{1}", recorder.compression,
                "Compress with zstd; --compression-level=N for levels 2 to 22")
      ->take_last();
  add_count(record, "-m,--mmap-pages", recorder.pages,
            "Pages in each ring (default: 512 KiB, or 4 MiB for dwarf)");
  record
      .add_option("-o,--output", options->output, "The file (default: perf.data), or - for stdout")
      ->type_name("FILE");
  record.add_flag("-q,--quiet", options->quiet, "Report only errors and lost samples");
  add_workload_options(record, options->workload);
  record.callback([options, &record, &status] {
    options->lists = event_lists(record);
    status = run_record(*options);
  });
}

}  // namespace pmu64::monitor
