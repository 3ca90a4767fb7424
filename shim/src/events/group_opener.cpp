#include "group_opener.hpp"

#include <algorithm>
#include <cerrno>

#include "event_names.hpp"

namespace pmu64 {
namespace {

bool is_generic_hardware(const EventSpec& spec) {
  return spec.attr.type == wire::event_type::hardware ||
         spec.attr.type == wire::event_type::hw_cache;
}

// A placement, with the PMU that is to count a generic event there. 0: the kernel's choice.
struct Site {
  Placement placement;
  std::uint32_t pmu_type = 0;
  std::uint32_t parts = 1;
};

// A PMU that CPUs share would otherwise be counted once for each of them.
bool repeats_shared_pmu(const EventSpec& leader, const Target& target, Placement placement) {
  return target.kind == Target::Kind::cpus && target.ids.empty() && !leader.cpus.empty() &&
         !std::ranges::binary_search(leader.cpus, placement.cpu);
}

std::vector<Site> sites_of(const EventGroup& group, const Target& target,
                           const std::vector<Placement>& placements) {
  const bool all_software = std::ranges::all_of(
      group, [](const EventSpec& spec) { return spec.attr.type == wire::event_type::software; });
  const std::vector<CorePmu> cores = all_software ? std::vector<CorePmu>{} : core_pmus({});
  const auto named = std::ranges::find_if(cores, [&](const CorePmu& core) {
    return std::ranges::any_of(group,
                               [&](const EventSpec& spec) { return spec.attr.type == core.type; });
  });
  const bool on_every_kind =
      named == cores.end() && !cores.empty() &&
      std::ranges::any_of(group, [](const EventSpec& spec) {
        return is_generic_hardware(spec) || spec.attr.type == wire::event_type::raw;
      });
  std::uint32_t cpu_count = 0;
  for (const CorePmu& core : cores) cpu_count += core.cpus.size();

  std::vector<Site> sites;
  for (const Placement placement : placements) {
    if (repeats_shared_pmu(group.front(), target, placement)) continue;
    if (on_every_kind) {
      for (const CorePmu& core : cores) {
        for (const std::int32_t cpu : core.cpus) {
          if (placement.cpu >= 0 && placement.cpu != cpu) continue;
          sites.push_back({{placement.thread, cpu}, core.type, placement.cpu < 0 ? cpu_count : 1});
        }
      }
    } else if (named == cores.end()) {
      sites.push_back({placement});
    } else if (placement.cpu < 0 || std::ranges::binary_search(named->cpus, placement.cpu)) {
      sites.push_back({placement, named->type});
    }
  }
  return sites;
}

// Newer kernels take the PMU from the top of a generic event's config. Older ones refuse that, and
// choose the PMU by the CPU.
Result<Event> open_on_core(const EventSpec& spec, const Site& site, const Event* leader) {
  if (site.pmu_type != 0 && is_generic_hardware(spec) && spec.attr.config >> 32 == 0) {
    EventSpec on_core = spec;
    on_core.attr.config |= std::uint64_t{site.pmu_type} << 32;
    if (auto event = Event::open(on_core, site.placement, leader)) return event;
  }
  return Event::open(spec, site.placement, leader);
}

// `first` and `count` are the numbers of the group's events.
Result<OpenGroup> open_group(OpenEvents& all, std::uint32_t first, std::uint32_t count,
                             const Target& target, const Site& site, bool may_skip) {
  namespace flag = wire::attr_flag;
  OpenGroup group{.parts = site.parts};
  group.events.reserve(count);
  for (std::uint32_t index = first; index < first + count; ++index) {
    if (all.refusals[index]) continue;
    EventSpec spec = all.specs[index];
    const bool leads = group.events.empty();
    if (target.follows_children()) spec.attr.flags |= flag::inherit;
    if (leads) spec.attr.flags |= flag::disabled;
    if (leads && target.kind == Target::Kind::command) spec.attr.flags |= flag::enable_on_exec;
    auto event = open_on_core(spec, site, leads ? nullptr : group.events.data());
    if (event) {
      all.specs[index] = event->spec();
      all.specs[index].attr.config = spec.attr.config;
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
    for (const Site& site : sites_of(group, target, placements)) {
      // One kind of core may lack an event that another has.
      const bool may_skip = skip_unsupported && (!opened_somewhere || site.pmu_type != 0);
      auto opened =
          open_group(all, first, static_cast<std::uint32_t>(group.size()), target, site, may_skip);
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
