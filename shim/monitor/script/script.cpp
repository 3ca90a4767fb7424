#include "script.hpp"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <utility>

#include "messages.hpp"
#include "pmu64/perf_data_reader.hpp"

namespace pmu64::monitor {
namespace {

constexpr std::uint32_t max_sort_window_mib = 1024;

void print_header(const PerfDataReader& reader, TextOutput& out) {
  const auto line = [&](std::string_view label, const std::string& value) {
    if (!value.empty()) out.put("# " + std::string(label) + " : " + printable(value) + "\n");
  };
  const RecordingInfo& info = reader.info();
  std::string command_line;
  for (const std::string& argument : info.command_line) command_line += argument + " ";
  line("byte order", reader.order() == std::endian::big ? "big-endian" : "little-endian");
  line("hostname", info.hostname);
  line("os release", info.os_release);
  line("perf version", info.writer_version);
  line("arch", info.architecture);
  line("nrcpus online", info.cpus_online > 0 ? std::to_string(info.cpus_online) : "");
  line("cmdline", command_line);
  for (const RecordedEvent& event : reader.events()) line("event", event.name);
}

class Script {
 public:
  Script(const PerfDataReader& reader, const FieldChoice& choice, SampleLayout layout,
         TextOutput& out)
      : reader_(reader), printer_(reader.events(), choice, layout, tasks_, out) {}

  void visit(const PerfDataEntry& entry) {
    const auto sample = entry.decoder.sample(entry.record);
    if (!sample) return follow(entry.record, entry.decoder);
    const wire::EventAttr& attr = entry.decoder.attr();
    if (sample->has(wire::sample_field::read) && (attr.read_format & wire::read_format::id) != 0) {
      return print_group(*sample, (attr.flags & wire::attr_flag::inherit) != 0);
    }
    printer_.print(*sample, entry.event, sample->period());
  }

  void report_omissions() const {
    // The kernel reports losses as they happen, and the writer reports their total again.
    if (const std::uint64_t lost = std::max(lost_records_, lost_samples_); lost > 0) {
      warn("the recording lost " + counted(lost, "sample"));
    }
    if (has_hardware_trace_) warn("hardware trace (AUXTRACE records) is not supported: left out");
    if (has_counts_) warn("the counts of perf stat record are not supported: left out");
    for (const auto& [type, count] : unknown_types_) {
      warn("records of type " + std::to_string(type) + " are not supported: left out " +
           std::to_string(count));
    }
    if (const std::uint64_t late = reader_.out_of_order(); late > 0) {
      warn(counted(late, "record") + " came out of time order; raise --sort-window");
    }
  }

 private:
  // A leader's sample reads its whole group. Each member that has counted since gets a line.
  void print_group(const Sample& sample, bool counts_by_thread) {
    for (const ReadValue read : sample.read_values()) {
      const auto event = reader_.index_of(read.id);
      if (!event) continue;
      std::uint64_t& previous = totals_[{read.id, counts_by_thread ? sample.tid() : 0}];
      const std::uint64_t period = read.value - std::exchange(previous, read.value);
      if (period > 0) printer_.print(sample, *event, period);
    }
  }

  void follow(Record record, const Decoder& decoder) {
    const std::uint32_t type = record.type();
    if (const auto mapping = decoder.mapping(record)) {
      if (printer_.needs_mappings()) add_mapping(*mapping, record.cpu_mode());
    } else if (const auto comm = decoder.comm(record)) {
      tasks_.rename(comm->thread, printable(comm->name));
    } else if (const auto task = decoder.task(record)) {
      if (type == wire::record_type::exit) return tasks_.exit({task->pid, task->tid});
      tasks_.fork({task->ppid, task->ptid}, {task->pid, task->tid},
                  (record.misc() & fork_without_mappings) == 0);
    } else if (const auto lost = decoder.lost(record)) {
      (type == wire::record_type::lost ? lost_records_ : lost_samples_) += lost->lost;
    } else if (type < file_record_type::first && record_type_name(type).empty()) {
      ++unknown_types_[type];
    }
    has_hardware_trace_ = has_hardware_trace_ || type == file_record_type::auxtrace;
    has_counts_ = has_counts_ || type == file_record_type::stat;
  }

  void add_mapping(const MappingRecord& record, CpuMode mode) {
    const wire::MmapBody& range = record.range;
    const std::uint64_t end = range.addr + std::min(range.len, ~range.addr);
    Mapping mapping{range.addr, end, range.pgoff,
                    std::make_shared<std::string>(printable(record.filename))};
    if (mode == CpuMode::kernel) {
      tasks_.map_kernel(std::move(mapping));
    } else if (mode == CpuMode::user) {
      tasks_.map_user(range.pid, std::move(mapping), record.executable);
    }
  }

  const PerfDataReader& reader_;
  TaskTable tasks_;
  SamplePrinter printer_;
  std::map<std::pair<std::uint64_t, std::uint32_t>, std::uint64_t> totals_;  // By id and thread.
  std::map<std::uint32_t, std::uint64_t> unknown_types_;
  std::uint64_t lost_records_ = 0;
  std::uint64_t lost_samples_ = 0;
  bool has_hardware_trace_ = false;
  bool has_counts_ = false;
};

}  // namespace

int run_script(const ScriptOptions& options) {
  const FieldChoice choice(options.fields);
  const bool from_stdin = options.input == "-";
  const std::string name = from_stdin ? "standard input" : options.input;
  PerfDataReader reader = value_about(
      name, from_stdin ? PerfDataReader::attach(STDIN_FILENO) : PerfDataReader::open(name));

  TextOutput out;
  Script script(reader, choice, options.layout, out);
  if (options.header) print_header(reader, out);
  const std::uint32_t window =
      std::min<std::uint32_t>(options.sort_window_mib, max_sort_window_mib);
  const auto outcome = reader.read([&](const PerfDataEntry& entry) { script.visit(entry); },
                                   {.sort_window = window << 20});
  out.flush();
  script.report_omissions();
  if (!outcome) raise_about(name, outcome.error());
  return 0;
}

}  // namespace pmu64::monitor
