#include "record.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <csignal>
#include <cstdio>

#include "host_description.hpp"
#include "messages.hpp"
#include "output_file.hpp"
#include "pmu64/perf_data_writer.hpp"
#include "pmu64/sampler.hpp"
#include "running_tasks.hpp"
#include "tracing_data.hpp"

namespace pmu64::monitor {
namespace {

namespace field = wire::sample_field;
namespace flag = wire::attr_flag;

// A monitor that is killed outright loses no more than this.
constexpr std::chrono::seconds max_round_time{1};
// Ending a round costs a write, so one spans many drains. Readers hold two rounds in memory.
constexpr std::uint64_t round_bytes = std::uint64_t{1024} * 1024;

std::vector<EventGroup> parse_all(const std::vector<std::string>& lists) {
  std::vector<EventGroup> groups;
  for (const std::string& list : lists) {
    for (EventGroup& group : parse_events(list).value()) groups.push_back(std::move(group));
  }
  return groups;
}

SamplerOptions sampler_options(const RecordOptions& options, const std::vector<EventGroup>& groups,
                               const Target& target) {
  SamplerOptions sampling{.period = options.period, .frequency = options.frequency};
  sampling.side_band = flag::mmap | flag::mmap2 | flag::comm | flag::comm_exec | flag::task;
  sampling.pages = std::bit_ceil(std::min(options.pages, 1U << 31));
  if (options.callchains) sampling.fields |= field::callchain;
  if (options.branches) sampling.fields |= field::branch_stack;
  if (options.cpu || target.kind == Target::Kind::cpus) sampling.fields |= field::cpu;
  if (options.data_addresses) {
    sampling.fields |= field::addr;
    sampling.side_band |= flag::mmap_data;
  }
  bool periods_are_fixed = options.period != 0 || !groups.empty();
  for (const EventGroup& group : groups) {
    for (const EventSpec& event : group) {
      const wire::EventAttr& attr = event.attr;
      if (attr.type == wire::event_type::tracepoint) sampling.fields |= field::raw | field::cpu;
      const bool has_period = attr.sample_period != 0 || options.period != 0;
      periods_are_fixed = periods_are_fixed && has_period && (attr.flags & flag::freq) == 0;
    }
  }
  // Asked for the period, the kernel would sample every page fault, whatever the period is.
  if (periods_are_fixed) sampling.fields &= ~field::period;
  return sampling;
}

Sampler open_sampler(const RecordOptions& options, const std::vector<EventGroup>& groups,
                     const Target& target) {
  const SamplerOptions sampling = sampler_options(options, groups, target);
  if (!groups.empty()) return Sampler::open(groups, target, sampling).value();
  auto cycles = Sampler::open(parse_all({"cycles"}), target, sampling);
  if (cycles || cycles.error().code != Errc::not_supported) return std::move(cycles).value();
  return Sampler::open(parse_all({"cpu-clock"}), target, sampling).value();
}

std::vector<RecordedEvent> describe_events(const Sampler& sampler,
                                           const std::vector<EventGroup>& groups) {
  std::vector<RecordedEvent> events = recorded_events(sampler);
  std::size_t leader = 0;
  for (const EventGroup& group : groups) {
    events[leader].followers = static_cast<std::uint32_t>(group.size() - 1);
    leader += group.size();
  }
  return events;
}

// The events share one sample layout, which holds the period if any of them needs it.
void warn_of_ignored_periods(const std::vector<RecordedEvent>& events) {
  constexpr std::uint64_t last_clock = 1;  // cpu-clock and task-clock run on a timer instead.
  for (const auto& [name, attr, ids, followers] : events) {
    const bool counted_in_software =
        attr.type == wire::event_type::tracepoint || attr.type == wire::event_type::breakpoint ||
        (attr.type == wire::event_type::software && attr.config > last_clock);
    if (counted_in_software && (attr.sample_type & field::period) != 0 &&
        (attr.flags & flag::freq) == 0 && attr.sample_period > 1) {
      warn(name + " will be sampled every time; for its period to hold, give every event one");
    }
  }
}

class Recorder {
 public:
  Recorder(Sampler& sampler, PerfDataWriter& writer) : sampler_(sampler), writer_(writer) {}

  std::uint64_t samples() const { return samples_; }

  void drain() {
    const auto drained = sampler_.drain([this](Record record) {
      samples_ += record.type() == wire::record_type::sample ? 1 : 0;
      bytes_ += record.size();
      writer_.add(record);
    });
    if (!drained) warn(drained.error().message());
  }

  // The kernel reports only what changes from now on.
  void add_what_runs(const Target& target, bool with_data, bool quiet) {
    const bool samples_kernel = (sampler_.spec(0).attr.flags & flag::exclude_kernel) == 0;
    if (!add_kernel_mappings(writer_) && samples_kernel && !quiet) {
      warn(
          "the kernel hides its addresses, so perf may not name its functions; "
          "see /proc/sys/kernel/kptr_restrict");
    }
    if (target.kind == Target::Kind::command) {
      const auto child = static_cast<std::uint32_t>(target.ids.front());
      return writer_.add_comm({child, child}, "pmu64-exec");
    }
    for (const std::int32_t pid : processes_of(target)) {
      add_process(writer_, pid, with_data);
      // No round ends here, or a reader would meet samples before the process that they are of.
      drain();
    }
  }

  Result<void> run(Workload& workload) {
    while (!drain_for_a_round(workload)) {
      if (auto written = writer_.end_round(); !written) return written;
    }
    sampler_.disable().value();
    drain();
    if (sampler_.lost() > 0) writer_.add_lost_samples(sampler_.lost());
    return writer_.finish();
  }

 private:
  // True once the watching is over.
  bool drain_for_a_round(Workload& workload) {
    using std::chrono::steady_clock;
    const auto deadline = steady_clock::now() + max_round_time;
    for (const std::uint64_t start = bytes_; bytes_ - start < round_bytes;) {
      const auto left = ceil<std::chrono::milliseconds>(deadline - steady_clock::now()).count();
      if (left <= 0) break;
      if (workload.wait(static_cast<std::int32_t>(left), sampler_.descriptor())) return true;
      sampler_.wait(0).value();
      drain();
    }
    return false;
  }

  Sampler& sampler_;
  PerfDataWriter& writer_;
  std::uint64_t samples_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace

int run_record(const RecordOptions& options) {
  const std::vector<EventGroup> groups = parse_all(options.events);
  OutputFile output(options.output);
  Workload workload(options.workload);
  // After the fork, so that the command keeps the defaults. A failed write then explains itself.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);

  const Target& target = workload.target();
  Sampler sampler = open_sampler(options, groups, target);
  std::vector<RecordedEvent> events = describe_events(sampler, groups);
  warn_of_ignored_periods(events);
  RecordingInfo info = describe_host();
  info.tracing_data = tracing_data(events);
  PerfDataWriter writer =
      value_about(output.name(), PerfDataWriter::attach(output.descriptor(), output.layout(),
                                                        std::move(events), std::move(info)));

  Recorder recorder(sampler, writer);
  if (target.kind != Target::Kind::command) sampler.enable().value();
  recorder.add_what_runs(target, options.data_addresses, options.quiet);
  workload.start();
  output.replace_previous();

  if (const auto recorded = recorder.run(workload); !recorded) {
    Error error = recorded.error();
    error.cause += "; the recording stops after " + counted(writer.size(), "byte");
    raise_about(output.name(), error);
  }
  if (!options.quiet) {
    warn("wrote " + counted(recorder.samples(), "sample") + " to " + output.name() + " (" +
         counted(writer.size(), "byte") + ")");
  }
  if (const std::uint64_t lost = sampler.lost(); lost > 0) {
    warn("lost " + counted(lost, "sample") + "; enlarge the rings with -m, or sample less often");
  }
  return workload.exit_status();
}

}  // namespace pmu64::monitor
