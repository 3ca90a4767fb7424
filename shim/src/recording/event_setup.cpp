#include "event_setup.hpp"

#include <algorithm>
#include <bit>

namespace pmu64 {
namespace {

namespace field = wire::sample_field;
namespace flag = wire::attr_flag;

// What kernel.perf_event_mlock_kb lets any user lock for each CPU, by default.
constexpr std::uint32_t usual_ring_bytes = 512 * 1024;
// Samples with a copy of the stack fill the usual ring in 15 ms.
constexpr std::uint32_t dwarf_ring_bytes = 4 * 1024 * 1024;

SamplerOptions sampler_options(const RecorderOptions& options,
                               const std::vector<EventGroup>& groups, const Target& target) {
  SamplerOptions sampling{.period = options.period, .frequency = options.frequency};
  sampling.side_band = flag::mmap | flag::mmap2 | flag::comm | flag::comm_exec | flag::task;
  sampling.pages = options.pages != 0 ? std::bit_ceil(std::min(options.pages, 1U << 31))
                                      : ring_pages(usual_ring_bytes);
  if (options.call_graph != CallGraph::none) sampling.fields |= field::callchain;
  if (options.call_graph == CallGraph::dwarf) {
    sampling.fields |= field::regs_user | field::stack_user;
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
  if (periods_are_fixed) sampling.fields &= ~field::period;
  return sampling;
}

Result<Sampler> open_with_largest_ring(std::vector<EventGroup> groups, const Target& target,
                                       const RecorderOptions& options, SamplerOptions sampling) {
  if (options.call_graph != CallGraph::dwarf) return Sampler::open(groups, target, sampling);
  for (EventGroup& group : groups) {
    for (EventSpec& event : group) event.attr.flags |= flag::exclude_callchain_user;
  }
  const std::uint32_t least = sampling.pages;
  if (options.pages == 0) sampling.pages = ring_pages(dwarf_ring_bytes);
  for (;; sampling.pages /= 2) {
    auto sampler = Sampler::open(groups, target, sampling);
    if (sampler || sampler.error().code != Errc::limit_reached || sampling.pages <= least)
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
  return open_with_largest_ring(std::move(groups), threads, options, sampling);
}

Sampler open_sampler(const std::vector<EventGroup>& groups, const Target& target,
                     const RecorderOptions& options, std::vector<std::string>& warnings) {
  const SamplerOptions sampling = sampler_options(options, groups, target);
  auto sampler = open_with_largest_ring(groups.empty() ? parse_events("cycles").value() : groups,
                                        target, options, sampling);
  if (sampler || sampler.error().code != Errc::not_supported) return std::move(sampler).value();
  if (groups.empty())
    return open_with_largest_ring(parse_events("cpu-clock").value(), target, options, sampling)
        .value();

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

}  // namespace

RecordedSampler open_for_recording(const std::vector<EventGroup>& groups, const Target& target,
                                   const RecorderOptions& options,
                                   std::vector<std::string>& warnings) {
  if (options.call_graph == CallGraph::dwarf &&
      (options.stack_bytes == 0 || options.stack_bytes % 8 != 0 || options.stack_bytes > 65528)) {
    Error{Errc::invalid_argument, "the stack's copy must be a multiple of 8 bytes, from 8 to 65528"}
        .raise();
  }
  Sampler sampler = open_sampler(groups, target, options, warnings);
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
  return {std::move(sampler), std::move(events)};
}

}  // namespace pmu64
