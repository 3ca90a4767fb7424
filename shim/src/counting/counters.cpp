#include "pmu64/counters.hpp"

#include <algorithm>
#include <map>

#include "cpu_arrivals.hpp"
#include "group_opener.hpp"
#include "read_count.hpp"

namespace pmu64 {

struct Counters::State {
  // A thread's event on one CPU is enabled while the thread runs on any CPU. It waits for a counter
  // only while the thread is on its own, which is what this measures.
  struct Presence {
    Event clock;
    std::uint64_t time = 0;
  };

  // Where one kernel event's count comes from.
  struct Source {
    const Event* event;
    std::int32_t descriptor;  // -1 if the leader's read has brought the value.
    std::uint32_t word;       // Alone: value, times. Together: their number, times, values.
    std::uint32_t index;      // The event's number.
    const Presence* presence;
    std::uint64_t time_waiting = 0;
    Count at_reset;
  };

  explicit State(OpenEvents opened)
      : open(std::move(opened)), buffer(3 + open.specs.size()), is_split(open.specs.size()) {}

  Result<const Presence*> presence_for(const OpenGroup& group) {
    const Placement at = group.events.front().placement();
    if (at.thread < 0 || at.cpu < 0) return nullptr;
    const std::pair key(at.thread, at.cpu);
    if (const auto known = presences.find(key); known != presences.end()) return &known->second;
    const auto hardware = std::ranges::find_if(
        group.events, [this](const Event& event) { return open.kinds.splits(event.spec()); });
    const bool may_pin =
        hardware != group.events.end() && std::ranges::none_of(open.specs, [](const auto& spec) {
          return (spec.attr.flags & wire::attr_flag::exclusive) != 0;
        });
    auto clock = open_presence_clock(may_pin ? *hardware : group.events.front(), may_pin);
    if (!clock) return clock.error();
    return &presences.emplace(key, Presence{std::move(*clock)}).first->second;
  }

  Result<void> add_new_sources() {
    for (; groups_added < open.groups.size(); ++groups_added) {
      const OpenGroup& group = open.groups[groups_added];
      const auto presence = presence_for(group);
      if (!presence && presence.error().code == Errc::no_such_target) continue;  // It has exited.
      if (!presence) return presence.error();
      for (std::uint32_t member = 0; member < group.events.size(); ++member) {
        const Event& event = group.events[member];
        const bool together = (event.spec().attr.read_format & wire::read_format::group) != 0;
        sources.push_back({&event, together && member != 0 ? -1 : event.descriptor(),
                           together ? 3 + member : 0, group.indices[member], *presence});
        is_split[group.indices[member]] = *presence != nullptr;
      }
    }
    return {};
  }

  // The clocks start after the events, and stop and are read before them. So an event that never
  // waited is never scaled.
  Result<void> each_clock(Result<void> (Event::*action)()) {
    for (auto& [place, presence] : presences) {
      if (auto done = (presence.clock.*action)(); !done) return done;
    }
    return {};
  }

  // Calls `visit(source, its count)` for each kernel event.
  template <class Visitor>
  [[gnu::always_inline]] Result<void> read_each(Visitor visit) {
    for (auto& [place, presence] : presences) {
      const auto count = presence.clock.read();
      if (!count) return count.error();
      presence.time = count->time_running;
    }
    for (Source& source : sources) {
      if (source.descriptor >= 0) {
        const std::int32_t size = sys::read(source.descriptor, buffer);
        if (size <= 0) [[unlikely]] {
          return read_error(*source.event, size);
        }
      }
      Count now{0, buffer[source.word], buffer[1], buffer[2]};
      if (source.presence != nullptr) {
        now.time_enabled = std::max(source.presence->time, now.time_running + source.time_waiting);
        source.time_waiting = now.time_enabled - now.time_running;
      }
      visit(source, now);
    }
    return {};
  }

  OpenEvents open;
  std::vector<std::uint64_t> buffer;
  std::vector<bool> is_split;  // Over CPUs, for one thread; by the event's number.
  std::map<std::pair<std::int32_t, std::int32_t>, Presence> presences;  // By thread and CPU.
  std::vector<Source> sources;
  std::size_t groups_added = 0;
  std::optional<CpuArrivals> arrivals;
};

Counters::Counters(std::unique_ptr<State> state) : state_(std::move(state)) {}
Counters::Counters(Counters&&) noexcept = default;
Counters& Counters::operator=(Counters&&) noexcept = default;
Counters::~Counters() = default;

Result<Counters> Counters::open(const std::vector<EventGroup>& groups, const Target& target,
                                const CounterOptions& options) {
  const auto placements = target.placements();
  if (!placements) return placements.error();
  std::vector<EventGroup> counting = groups;
  for (EventGroup& group : counting) {
    // Reading an inherited group at once fails with ECHILD whenever a child is starting or ending.
    const bool together = group.size() > 1 && !target.follows_children();
    for (EventSpec& spec : group) {
      spec.attr.read_format = both_times | (together ? wire::read_format::group : 0);
      spec.attr.sample_type = 0;
    }
  }
  auto open = OpenEvents::open(counting, target, *placements, options.skip_unsupported);
  if (!open) return open.error();
  auto state = std::make_unique<State>(std::move(*open));
  if (auto added = state->add_new_sources(); !added) return added.error();
  if (target.kind == Target::Kind::cpus) state->arrivals.emplace();
  return Counters(std::move(state));
}

Result<Counters> Counters::start(std::string_view events, const Target& target) {
  return open_enabled(events, target, [&](const auto& groups) { return open(groups, target); });
}

Result<void> Counters::enable() {
  if (auto enabled = state_->open.enable(); !enabled) return enabled;
  return state_->each_clock(&Event::enable);
}

Result<void> Counters::disable() {
  if (auto disabled = state_->each_clock(&Event::disable); !disabled) return disabled;
  return state_->open.disable();
}

std::int32_t Counters::descriptor() const {
  return state_->arrivals ? std::max(state_->arrivals->descriptor(), -1) : -1;
}

Result<void> Counters::add_new_cpus() {
  if (!state_->arrivals) return {};
  state_->arrivals->has_news();
  for (const std::int32_t cpu : state_->arrivals->take()) {
    const auto added = state_->open.add_cpu(cpu);
    if (!added && added.error().system_error != ENODEV) return added;  // ENODEV: it has left again.
  }
  return state_->add_new_sources();
}

// The kernel's own reset keeps the times, which would spoil the scaling.
Result<void> Counters::reset() {
  return state_->read_each([](State::Source& source, const Count& now) { source.at_reset = now; });
}

Result<void> Counters::read(std::span<Count> counts) {
  if (counts.size() != state_->open.specs.size()) [[unlikely]] {
    return Error{.code = Errc::invalid_argument,
                 .cause = "reading " + std::to_string(size()) + " events needs as many counts"};
  }
  if (counts.size() == 1 && state_->sources.size() == 1) {
    return state_->read_each([&](const State::Source& source, const Count& now) {
      counts[0] = now.since(source.at_reset);
    });
  }
  for (Count& count : counts) count = {};
  auto summed = state_->read_each([&](const State::Source& source, const Count& now) {
    const Count part = now.since(source.at_reset);
    Count& sum = counts[source.index];
    sum = {sum.value + part.value, sum.raw + part.raw, sum.time_enabled + part.time_enabled,
           sum.time_running + part.time_running};
  });
  // A part may have had too short a time on its CPU to be scaled by itself.
  for (std::size_t index = 0; index < counts.size(); ++index) {
    Count& sum = counts[index];
    if (state_->is_split[index]) sum = Count::scaled(sum.raw, sum.time_enabled, sum.time_running);
  }
  return summed;
}

Result<std::vector<Count>> Counters::read() {
  std::vector<Count> counts(size());
  if (auto filled = read(counts); !filled) return filled.error();
  return counts;
}

std::uint32_t Counters::size() const {
  return static_cast<std::uint32_t>(state_->open.specs.size());
}

const EventSpec& Counters::spec(std::uint32_t index) const { return state_->open.specs.at(index); }

const Error* Counters::refusal(std::uint32_t index) const {
  const auto& refusal = state_->open.refusals.at(index);
  return refusal ? &*refusal : nullptr;
}

}  // namespace pmu64
