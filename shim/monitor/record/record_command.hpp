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

// A number of bytes, with one of perf's units.
inline std::uint64_t size_in_bytes(const std::string& text) {
  std::uint32_t number = 0;
  const char* end = text.data() + text.size();
  const char* unit = std::from_chars(text.data(), end, number).ptr;
  const std::size_t power =
      unit == end ? 0 : std::string_view("BKMG").find(static_cast<char>(std::toupper(*unit)));
  if (number == 0 || end - unit > 1 || power == std::string_view::npos)
    throw CLI::ValidationError("--max-size",
                               "'" + text + "' is not a size such as 500K, 20M or 1G");
  return std::uint64_t{number} << 10 * power;
}

inline void add_plan_options(CLI::App& record, RecordOptions& options) {
  RecorderOptions& recorder = options.recorder;
  record.add_flag("--off-cpu", recorder.off_cpu,
                  "Also record where threads wait, and for how long");
  auto* overwrite =
      record.add_flag("--overwrite", recorder.overwrite,
                      "Keep only the latest samples; write them on SIGUSR2 and at the end");
  record.add_flag("--switch-output")
      ->description("As in perf; --overwrite does so anyway")
      ->needs(overwrite);
  record
      .add_option_function<std::string>(
          "--max-size",
          [&options](const std::string& text) { options.max_size = size_in_bytes(text); },
          "Stop when the file has this size, such as 20M")
      ->type_name("SIZE")
      ->excludes(overwrite);
  record
      .add_option("-D,--delay", options.delay_ms, "Begin after this long, or with -1 at 'enable'")
      ->type_name("MS")
      ->check(CLI::Range(-1, std::numeric_limits<std::int32_t>::max()).description(""));
  record
      .add_option("--control", options.control,
                  "Take enable, disable, snapshot, stop and ping from here")
      ->type_name("fifo:PATH[,ACK]|fd:N[,ACK]");
  record.add_flag_callback(
      "-B,--no-buildid", [&recorder] { recorder.keeps_names = false; },
      "Keep no names in the file, which saves time at the end");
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
        if (recorder.call_graph == CallGraph::none) recorder.call_graph = CallGraph::unwound;
      },
      "Record stacks, unwound as they come");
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
            "Pages in each ring (default: 512 KiB, or more for stacks)");
  add_plan_options(record, *options);
  record
      .add_option("-o,--output", options->output, "The file (default: perf.data), or - for stdout")
      ->type_name("FILE");
  record.add_flag("-q,--quiet", options->quiet, "Report only errors and lost samples");
  add_workload_options(record, options->workload);
  record.callback([options, &record, &status] {
    options->lists = event_lists(record);
    if (options->delay_ms < 0 && options->control.empty())
      throw CLI::ValidationError("--delay", "-1 waits for 'enable', and so needs --control");
    status = run_record(*options);
  });
}

}  // namespace pmu64::monitor
