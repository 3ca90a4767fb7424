// Opens groups of events on every thread or CPU of a target. Counters and Sampler are both built on
// it.
#pragma once

#include <optional>
#include <vector>

#include "pmu64/event.hpp"

namespace pmu64 {

/// One group on one thread or CPU.
struct OpenGroup {
  std::vector<Event> events;           ///< The first leads.
  std::vector<std::uint32_t> indices;  ///< Each event's number among all that were asked for.
  /// How many groups share this one's thread, each on one CPU; 1 if it has the thread to itself.
  std::uint32_t parts = 1;
};

struct OpenEvents {
  std::vector<OpenGroup> groups;
  std::vector<EventSpec> specs;                ///< As accepted, by number.
  std::vector<std::optional<Error>> refusals;  ///< By number.

  Result<void> enable();
  Result<void> disable();
};

/// Opens each group, disabled, at each placement. Where the cores are of several kinds, a hardware
/// group is opened on each CPU with the PMU of that CPU's kind. With `skip_unsupported`, an event
/// that the machine lacks gets a refusal and its group goes on without it.
Result<OpenEvents> open_groups(const std::vector<EventGroup>& groups, const Target& target,
                               const std::vector<Placement>& placements, bool skip_unsupported);

/// Parses `events`, hands them to `open`, and enables the result unless an exec is to do that.
template <class Open>
auto open_enabled(std::string_view events, const Target& target, Open open)
    -> decltype(open(std::vector<EventGroup>{})) {
  const auto groups = parse_events(events);
  if (!groups) return groups.error();
  auto opened = open(*groups);
  if (opened && target.kind != Target::Kind::command) {
    if (auto enabled = opened->enable(); !enabled) return enabled.error();
  }
  return opened;
}

}  // namespace pmu64
