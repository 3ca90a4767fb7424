#include "pmu64/counters.hpp"

#include <algorithm>

#include "group_opener.hpp"
#include "read_count.hpp"

namespace pmu64 {

struct Counters::State {
  OpenEvents open;
  std::vector<std::uint64_t> buffer;
  std::vector<Count> at_reset;  // One for each kernel event, in the order of the groups.

  // Calls `visit(event's number, its count, its count at the last reset)` for each kernel event.
  template <class Visitor>
  [[gnu::always_inline]] Result<void> read_each(Visitor visit) {
    Count* baseline = at_reset.data();
    for (const OpenGroup& group : open.groups) {
      for (std::size_t member = 0; member < group.events.size(); ++member) {
        const Event& event = group.events[member];
        const bool together = (event.spec().attr.read_format & wire::read_format::group) != 0;
        if (member == 0 || !together) {
          const std::int32_t size = sys::read(event.descriptor(), buffer);
          if (size <= 0) [[unlikely]] {
            return read_error(event, size);
          }
        }
        // Alone: value, times. Together: the number of values, times, values.
        const std::uint64_t value = buffer[together ? 3 + member : 0];
        visit(group.indices[member], Count{0, value, buffer[1], buffer[2]}, *baseline++);
      }
    }
    return {};
  }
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
  auto state = std::make_unique<State>(State{std::move(*open)});
  state->buffer.resize(3 + state->open.specs.size());
  for (const OpenGroup& group : state->open.groups) {
    state->at_reset.resize(state->at_reset.size() + group.events.size());
  }
  return Counters(std::move(state));
}

Result<Counters> Counters::start(std::string_view events, const Target& target) {
  return open_enabled(events, target, [&](const auto& groups) { return open(groups, target); });
}

Result<void> Counters::enable() { return state_->open.enable(); }
Result<void> Counters::disable() { return state_->open.disable(); }

// The kernel's own reset keeps the times, which would spoil the scaling.
Result<void> Counters::reset() {
  return state_->read_each(
      [](std::uint32_t, const Count& now, Count& baseline) { baseline = now; });
}

Result<void> Counters::read(std::span<Count> counts) {
  if (counts.size() != state_->open.specs.size()) [[unlikely]] {
    return Error{.code = Errc::invalid_argument,
                 .cause = "reading " + std::to_string(size()) + " events needs as many counts"};
  }
  for (Count& count : counts) count = {};
  return state_->read_each([&](std::uint32_t index, const Count& now, const Count& baseline) {
    const Count part = now.since(baseline);
    Count& sum = counts[index];
    sum = {sum.value + part.value, sum.raw + part.raw, sum.time_enabled + part.time_enabled,
           sum.time_running + part.time_running};
  });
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
