#include "pmu64/counters.hpp"

#include <algorithm>

#include "group_opener.hpp"
#include "read_count.hpp"

namespace pmu64 {

struct Counters::State {
  // Where one kernel event's count comes from.
  struct Source {
    const Event* event;
    std::int32_t descriptor;  // -1 if the leader's read has brought the value.
    std::uint32_t word;       // Alone: value, times. Together: their number, times, values.
    std::uint32_t index;      // The event's number.
    Count at_reset;
  };

  explicit State(OpenEvents opened)
      : open(std::move(opened)), buffer(3 + open.specs.size()), parts(open.specs.size(), 1) {
    for (const OpenGroup& group : open.groups) {
      for (std::uint32_t member = 0; member < group.events.size(); ++member) {
        const Event& event = group.events[member];
        const bool together = (event.spec().attr.read_format & wire::read_format::group) != 0;
        sources.push_back({&event, together && member != 0 ? -1 : event.descriptor(),
                           together ? 3 + member : 0, group.indices[member]});
        parts[group.indices[member]] = group.parts;
      }
    }
  }

  // Calls `visit(source, its count)` for each kernel event.
  template <class Visitor>
  [[gnu::always_inline]] Result<void> read_each(Visitor visit) {
    for (Source& source : sources) {
      if (source.descriptor >= 0) {
        const std::int32_t size = sys::read(source.descriptor, buffer);
        if (size <= 0) [[unlikely]] {
          return read_error(*source.event, size);
        }
      }
      visit(source, Count{0, buffer[source.word], buffer[1], buffer[2]});
    }
    return {};
  }

  OpenEvents open;
  std::vector<std::uint64_t> buffer;
  std::vector<std::uint32_t> parts;  // OpenGroup::parts, by the event's number.
  std::vector<Source> sources;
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
  auto open = open_groups(counting, target, *placements, options.skip_unsupported);
  if (!open) return open.error();
  return Counters(std::make_unique<State>(std::move(*open)));
}

Result<Counters> Counters::start(std::string_view events, const Target& target) {
  return open_enabled(events, target, [&](const auto& groups) { return open(groups, target); });
}

Result<void> Counters::enable() { return state_->open.enable(); }
Result<void> Counters::disable() { return state_->open.disable(); }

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
  // A thread's event on one CPU counts as enabled while the thread runs on any, so its parts are
  // scaled only once they have been added up.
  for (std::size_t index = 0; index < counts.size(); ++index) {
    if (state_->parts[index] == 1) continue;
    const Count& sum = counts[index];
    const std::uint64_t enabled =
        std::max(sum.time_enabled / state_->parts[index], sum.time_running);
    counts[index] = Count::scaled(sum.raw, enabled, sum.time_running);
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
