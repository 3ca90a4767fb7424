#include "event_setup.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <ctime>

#include "pmu64/kernel.hpp"
#include "pmu64/profile.hpp"

namespace pmu64 {
namespace {

namespace field = wire::sample_field;
namespace flag = wire::attr_flag;

// What kernel.perf_event_mlock_kb lets any user lock for each CPU, by default.
constexpr std::uint32_t usual_ring_bytes = 512 * 1024;
constexpr std::uint32_t largest_copy_bytes = 65528;
constexpr std::uint64_t task_records =
    flag::mmap | flag::mmap2 | flag::comm | flag::comm_exec | flag::task;

bool copies_stacks(const RecorderOptions& options) {
  return options.call_graph == CallGraph::dwarf || options.call_graph == CallGraph::unwound;
}

// Samples with a copy of the stack fill the usual ring in 15 ms. The rings to unwind from come to
// 16 MiB, of the 64 that a recorder may take on a board.
std::uint32_t best_ring_bytes(const RecorderOptions& options) {
  if (options.call_graph == CallGraph::dwarf) return 4 << 20;
  const auto cpus = static_cast<std::uint32_t>(std::max(sysconf(_SC_NPROCESSORS_ONLN), 2L));
  return copies_stacks(options) ? std::max(usual_ring_bytes, (16U << 20) / cpus) : usual_ring_bytes;
}

SamplerOptions sampler_options(const RecorderOptions& options,
                               const std::vector<EventGroup>& groups, const Target& target) {
  SamplerOptions sampling{.period = options.period, .frequency = options.frequency};
  sampling.side_band = task_records;
  if (options.call_graph != CallGraph::none) sampling.fields |= field::callchain;
  if (copies_stacks(options)) sampling.fields |= field::regs_user | field::stack_user;
  if (options.call_graph == CallGraph::dwarf) {
    sampling.stack_bytes = options.stack_bytes;
    sampling.side_band |= flag::mmap_data;  // perf's own unwinder finds a program's start by them.
  }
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
  if (periods_are_fixed && !options.off_cpu) sampling.fields &= ~field::period;
  return sampling;
}

// A ring holds as many copies to unwind as perf's holds of its 8 KiB, and wakes the recorder
// sooner.
void fit_copies_to_ring(std::vector<EventGroup>& groups, SamplerOptions& sampling) {
  const std::uint64_t ring = std::uint64_t{sampling.pages} * getpagesize();
  const std::uint64_t copy = std::min(std::max<std::uint64_t>(ring / 64, 8192), ring / 4);
  sampling.stack_bytes =
      static_cast<std::uint32_t>(std::min<std::uint64_t>(copy, largest_copy_bytes));
  for (EventGroup& group : groups) {
    for (EventSpec& event : group) {
      if (event.attr.wakeup_events != 0) continue;
      event.attr.flags |= flag::watermark;
      event.attr.wakeup_events =
          static_cast<std::uint32_t>(std::min<std::uint64_t>(ring / 4, 16 * copy));
    }
  }
}

Result<Sampler> open_with_largest_ring(const std::vector<EventGroup>& groups, const Target& target,
                                       const RecorderOptions& options, SamplerOptions sampling) {
  const bool is_chosen = options.pages != 0;
  sampling.pages = is_chosen ? std::bit_ceil(std::min(options.pages, 1U << 31))
                             : ring_pages(best_ring_bytes(options));
  for (;; sampling.pages /= 2) {
    std::vector<EventGroup> fitted = groups;
    for (EventGroup& group : fitted) {
      for (EventSpec& event : group)
        event.attr.flags |= copies_stacks(options) ? flag::exclude_callchain_user : 0;
    }
    if (options.call_graph == CallGraph::unwound) fit_copies_to_ring(fitted, sampling);
    auto sampler = Sampler::open(fitted, target, sampling);
    if (sampler || sampler.error().code != Errc::limit_reached || is_chosen ||
        sampling.pages <= ring_pages(usual_ring_bytes / 2))
      return sampler;
  }
}

// The threads that the target has now, without those that they go on to start.
Result<Sampler> open_without_children(std::vector<EventGroup> groups, const Target& target,
                                      const RecorderOptions& options,
                                      const SamplerOptions& sampling) {
  Target threads{Target::Kind::threads, {}};
  for (const Placement placement : target.placements().value())
    threads.ids.push_back(placement.thread);
  for (EventGroup& group : groups) {
    if (target.kind == Target::Kind::command) group.front().attr.flags |= flag::enable_on_exec;
  }
  return open_with_largest_ring(groups, threads, options, sampling);
}

// The recorder compares the times of switches with its own clock.
void use_monotonic_clock(std::vector<EventGroup>& groups) {
  for (EventGroup& group : groups) {
    for (EventSpec& event : group) {
      event.attr.flags |= flag::use_clockid;
      event.attr.clockid = CLOCK_MONOTONIC;
    }
  }
}

std::vector<EventGroup> with_off_cpu(std::vector<EventGroup> groups,
                                     const RecorderOptions& options) {
  if (!options.off_cpu) return groups;
  EventSpec leaving = parse_event("context-switches/period=1/").value();
  leaving.name = "offcpu-time";
  leaving.attr.flags |= flag::context_switch;
  // A switch happens in the kernel. Without samples there, the recorder must look while a thread
  // sleeps.
  if (!Event::open(parse_event("context-switches:k").value())) {
    groups.front().front().attr.flags |= flag::watermark;
    groups.front().front().attr.wakeup_events = 1;
  }
  groups.push_back({leaving});
  use_monotonic_clock(groups);
  return groups;
}

// The kernel would refuse it. It also lowers its limit by itself when interrupts take too long.
void lower_frequencies(std::vector<EventGroup>& groups, SamplerOptions& sampling,
                       std::vector<std::string>& warnings) {
  const std::uint64_t limit = kernel_setting("perf_event_max_sample_rate").value_or(INT64_MAX);
  std::uint64_t highest = 0;
  const auto lower = [&](std::uint64_t& frequency) {
    highest = std::max(highest, frequency);
    frequency = std::min(frequency, limit);
  };
  if (sampling.period == 0) lower(sampling.frequency);
  for (EventGroup& group : groups) {
    for (EventSpec& event : group) {
      if ((event.attr.flags & flag::freq) != 0) lower(event.attr.sample_period);
    }
  }
  if (highest <= limit) return;
  warnings.push_back(std::to_string(highest) +
                     " Hz is above the kernel's limit, so this samples at " +
                     std::to_string(limit) + " Hz; see kernel.perf_event_max_sample_rate");
}

Sampler open_sampler(std::vector<EventGroup> groups, const Target& target,
                     const RecorderOptions& options, SamplerOptions sampling,
                     std::vector<std::string>& warnings) {
  lower_frequencies(groups, sampling, warnings);
  const auto open = [&](const std::vector<EventGroup>& chosen) {
    return open_with_largest_ring(with_off_cpu(chosen, options), target, options, sampling);
  };
  auto sampler = open(groups.empty() ? parse_events("cycles").value() : groups);
  if (sampler || sampler.error().code != Errc::not_supported) return std::move(sampler).value();
  if (groups.empty()) return open(parse_events("cpu-clock").value()).value();

  const bool reads_counts = std::ranges::any_of(groups, [](const EventGroup& group) {
    return std::ranges::any_of(
        group, [](const EventSpec& event) { return (event.attr.sample_type & field::read) != 0; });
  });
  if (!reads_counts || !target.follows_children()) sampler.error().raise();
  Sampler alone = open_without_children(groups, target, options, sampling).value();
  warnings.emplace_back(
      "this kernel cannot follow new threads and children with :S, so they are left out");
  return alone;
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
void warn_of_ignored_periods(const std::vector<RecordedEvent>& events,
                             std::vector<std::string>& warnings) {
  constexpr std::uint64_t last_clock = 1;  // cpu-clock and task-clock run on a timer instead.
  for (const auto& [name, attr, ids, followers] : events) {
    const bool counted_in_software =
        attr.type == wire::event_type::tracepoint || attr.type == wire::event_type::breakpoint ||
        (attr.type == wire::event_type::software && attr.config > last_clock);
    if (counted_in_software && (attr.sample_type & field::period) != 0 &&
        (attr.flags & flag::freq) == 0 && attr.sample_period > 1) {
      warnings.push_back(
          name + " will be sampled every time; for its period to hold, give every event one");
    }
  }
}

// Its records must end as the sampler's do.
Sampler open_tracker(const Sampler& sampler, const Target& target, const RecorderOptions& options,
                     std::uint64_t side_band) {
  std::vector<EventGroup> dummy = parse_events("dummy:u").value();
  if (options.off_cpu) use_monotonic_clock(dummy);
  const std::uint64_t fields =
      sampler.decoder().attr().sample_type &
      (field::tid | field::time | field::id | field::stream_id | field::cpu | field::identifier);
  SamplerOptions tracking{.period = 1, .fields = fields, .side_band = side_band};
  auto tracker = Sampler::open(dummy, target, tracking);
  while (!tracker && tracker.error().code == Errc::limit_reached && (tracking.pages /= 2) > 0)
    tracker = Sampler::open(dummy, target, tracking);
  return std::move(tracker).value();
}

// The recorder rewrites samples, and knows the fields that its own options ask for.
void check_fields(const std::vector<EventGroup>& groups, const RecorderOptions& options) {
  std::uint64_t fields = 0;
  for (const EventGroup& group : groups) {
    for (const EventSpec& event : group) fields |= event.attr.sample_type;
  }
  if (options.off_cpu && (fields & field::read) != 0)
    Error{Errc::invalid_argument, "time off the CPU cannot be recorded together with :S"}.raise();
  if ((options.off_cpu || options.call_graph == CallGraph::unwound) &&
      (fields & ~field::identifier) >= field::weight) {
    Error{Errc::invalid_argument,
          "samples with fields after the user stack cannot be unwound while recording",
          "use CallGraph::dwarf"}
        .raise();
  }
}

}  // namespace

bool can_unwind() {
  const auto kernel = kernel_architecture();
  return has_profile_libraries() && kernel &&
         (*kernel == Architecture::x86_32 || *kernel == Architecture::x86_64 ||
          *kernel == Architecture::arm || *kernel == Architecture::arm64);
}

RecordedSampler open_for_recording(const std::vector<EventGroup>& groups, const Target& target,
                                   const RecorderOptions& options,
                                   std::vector<std::string>& warnings) {
  check_fields(groups, options);
  if (options.call_graph == CallGraph::dwarf &&
      (options.stack_bytes == 0 || options.stack_bytes % 8 != 0 ||
       options.stack_bytes > largest_copy_bytes)) {
    Error{Errc::invalid_argument, "the stack's copy must be a multiple of 8 bytes, from 8 to 65528"}
        .raise();
  }
  SamplerOptions sampling = sampler_options(options, groups, target);
  const std::uint64_t side_band = options.can_pause ? std::exchange(sampling.side_band, 0) : 0;
  // A command's events would start by themselves at its exec.
  const bool waits = options.starts_paused && target.kind == Target::Kind::command;
  Sampler sampler =
      open_sampler(groups, waits ? Target{Target::Kind::processes, target.ids} : target, options,
                   sampling, warnings);
  for (std::uint32_t index = 0; index < options.filters.size(); ++index) {
    const std::string& filter = options.filters[index];
    if (filter.empty()) continue;
    if (const auto set = sampler.set_filter(index, filter); !set) {
      Error{Errc::invalid_argument, set.error().cause + " (the filter is '" + filter + "')",
            "a filter is for a tracepoint, and compares the fields in its format"}
          .raise();
    }
  }
  std::vector<RecordedEvent> events = describe_events(sampler, groups);
  warn_of_ignored_periods(events, warnings);
  std::optional<Sampler> tracker;
  if (options.can_pause) tracker = open_tracker(sampler, target, options, side_band);
  events.front().attr.flags |= side_band;
  return {std::move(sampler), std::move(events), std::move(tracker)};
}

}  // namespace pmu64
