// Opens groups of events on every thread or CPU of a target. Counters and Sampler are both built on
// it.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "core_kinds.hpp"
#include "pmu64/event.hpp"

namespace pmu64 {

/// One group on one thread or CPU.
struct OpenGroup {
  std::vector<Event> events;           ///< The first leads.
  std::vector<std::uint32_t> indices;  ///< Each event's number among all that were asked for.
};

class OpenEvents {
 public:
  /// Opens each group, disabled, at each placement. Where the cores are of several kinds, a
  /// hardware group is opened on each CPU, with the members that this CPU's PMU can count. With
  /// `skip_unsupported`, an event that the machine lacks gets a refusal and its group goes on
  /// without it.
  static Result<OpenEvents> open(const std::vector<EventGroup>& groups, const Target& target,
                                 const std::vector<Placement>& placements, bool skip_unsupported);

  /// Opens all the groups at further placements, or else none. They are disabled.
  Result<void> add(const std::vector<Placement>& placements);
  /// Adds a CPU that has come online, unless the target leaves it out. Its groups are enabled if
  /// the others are.
  Result<void> add_cpu(std::int32_t cpu);

  Result<void> enable();
  Result<void> disable();

  Target target;
  CoreKinds kinds;
  std::deque<OpenGroup> groups;                ///< Later ones only go to the end.
  std::vector<EventSpec> specs;                ///< As accepted, by number.
  std::vector<std::optional<Error>> refusals;  ///< By number.

 private:
  struct Members {
    std::uint32_t first;
    std::uint32_t count;
  };

  std::vector<Placement> sites_of(Members members, const std::vector<Placement>& placements) const;
  Result<void> open_everywhere(Members members, const std::vector<Placement>& placements);
  Result<void> open_at(Members members, Placement site, bool may_skip);
  Result<void> open_side_band_at(Placement site);
  EventSpec as_member(EventSpec spec, bool leads) const;

  std::vector<Members> members_;
  bool skips_unsupported_ = false;
  bool is_enabled_ = false;
};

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
