#include "group_opener.hpp"

#include <algorithm>
#include <cerrno>

namespace pmu64 {
namespace {

// `first` and `count` are the numbers of the group's events.
Result<OpenGroup> open_group(OpenEvents& all, std::uint32_t first, std::uint32_t count,
                             const Target& target, Placement placement, bool may_skip) {
  namespace flag = wire::attr_flag;
  OpenGroup group;
  group.events.reserve(count);
  for (std::uint32_t index = first; index < first + count; ++index) {
    if (all.refusals[index]) continue;
    EventSpec spec = all.specs[index];
    const bool leads = group.events.empty();
    if (target.follows_children()) spec.attr.flags |= flag::inherit;
    if (leads) spec.attr.flags |= flag::disabled;
    if (leads && target.kind == Target::Kind::command) spec.attr.flags |= flag::enable_on_exec;
    auto event = Event::open(spec, placement, leads ? nullptr : group.events.data());
    if (event) {
      all.specs[index] = event->spec();
      group.events.push_back(std::move(*event));
      group.indices.push_back(index);
    } else if (may_skip && event.error().code == Errc::not_supported &&
               event.error().system_error != ENOSYS) {
      all.refusals[index] = event.error();
    } else {
      return event.error();
    }
  }
  return group;
}

// A PMU that CPUs share would otherwise be counted once for each of them.
bool repeats_shared_pmu(const EventSpec& leader, const Target& target, Placement placement) {
  return target.kind == Target::Kind::cpus && target.ids.empty() && !leader.cpus.empty() &&
         !std::ranges::binary_search(leader.cpus, placement.cpu);
}

}  // namespace

Result<OpenEvents> open_groups(const std::vector<EventGroup>& groups, const Target& target,
                               const std::vector<Placement>& placements, bool skip_unsupported) {
  if (groups.empty() || std::ranges::any_of(groups, &EventGroup::empty)) {
    return Error{.code = Errc::invalid_argument, .cause = "a list or group of events is empty"};
  }
  OpenEvents all;
  for (const EventGroup& group : groups) {
    const auto first = static_cast<std::uint32_t>(all.specs.size());
    all.specs.insert(all.specs.end(), group.begin(), group.end());
    all.refusals.resize(all.specs.size());
    bool opened_somewhere = false;
    std::optional<Error> gone;
    for (const Placement placement : placements) {
      if (repeats_shared_pmu(group.front(), target, placement)) continue;
      auto opened = open_group(all, first, static_cast<std::uint32_t>(group.size()), target,
                               placement, skip_unsupported && !opened_somewhere);
      if (opened) {
        opened_somewhere = true;
        if (!opened->events.empty()) all.groups.push_back(std::move(*opened));
      } else if (opened.error().code == Errc::no_such_target &&
                 target.kind == Target::Kind::processes) {
        gone = opened.error();  // The thread exited after it was listed.
      } else {
        return opened.error();
      }
    }
    if (gone && !opened_somewhere) return *gone;
  }
  return all;
}

Result<void> OpenEvents::enable() {
  for (OpenGroup& group : groups) {
    if (auto enabled = group.events.front().enable(); !enabled) return enabled;
  }
  return {};
}

Result<void> OpenEvents::disable() {
  for (OpenGroup& group : groups) {
    if (auto disabled = group.events.front().disable(); !disabled) return disabled;
  }
  return {};
}

}  // namespace pmu64
