#include "group_opener.hpp"

#include <algorithm>
#include <cerrno>

namespace pmu64 {
namespace {

namespace flag = wire::attr_flag;

constexpr std::uint64_t side_band_flags =
    flag::mmap | flag::mmap2 | flag::mmap_data | flag::comm | flag::task | flag::context_switch |
    flag::namespaces | flag::ksymbol | flag::bpf_event | flag::cgroup | flag::text_poke;

// For a member that leads where its group's leader cannot count.
void take_lead(wire::EventAttr& attr, const wire::EventAttr& leader, bool may_sample) {
  attr.flags |= leader.flags & (flag::pinned | flag::exclusive | flag::enable_on_exec);
  if (!may_sample || attr.sample_period != 0) return;
  attr.sample_period = leader.sample_period;
  attr.flags |= leader.flags & flag::freq;
}

}  // namespace

Result<OpenEvents> OpenEvents::open(const std::vector<EventGroup>& groups, const Target& target,
                                    const std::vector<Placement>& placements,
                                    bool skip_unsupported) {
  if (groups.empty() || std::ranges::any_of(groups, &EventGroup::empty)) {
    return Error{.code = Errc::invalid_argument, .cause = "a list or group of events is empty"};
  }
  OpenEvents all;
  all.target = target;
  for (const EventGroup& group : groups) {
    all.members_.push_back(
        {static_cast<std::uint32_t>(all.specs.size()), static_cast<std::uint32_t>(group.size())});
    all.specs.insert(all.specs.end(), group.begin(), group.end());
  }
  all.refusals.resize(all.specs.size());
  all.skips_unsupported_ = skip_unsupported;
  if (auto added = all.add(placements); !added) return added.error();
  all.skips_unsupported_ = false;
  all.is_enabled_ = target.kind == Target::Kind::command;
  return all;
}

Result<void> OpenEvents::add(const std::vector<Placement>& placements) {
  const std::size_t before = groups.size();
  for (const Members members : members_) {
    if (auto opened = open_everywhere(members, placements); !opened) {
      groups.resize(before);
      return opened;
    }
  }
  return {};
}

Result<void> OpenEvents::add_cpu(std::int32_t cpu) {
  std::vector<Placement> placements;
  if (target.kind != Target::Kind::cpus) {
    auto threads = target.placements();
    if (!threads) return threads.error();
    placements = std::move(*threads);
    for (Placement& placement : placements) placement.cpu = cpu;
  } else if (const auto placement = target.placement_on(cpu)) {
    placements = {*placement};
  }
  kinds = CoreKinds();  // Some PMUs list only their online CPUs.
  std::size_t next = groups.size();
  if (auto added = add(placements); !added || !is_enabled_) return added;
  for (; next < groups.size(); ++next) {
    if (auto enabled = groups[next].events.front().enable(); !enabled) return enabled;
  }
  return {};
}

std::vector<Placement> OpenEvents::sites_of(Members members,
                                            const std::vector<Placement>& placements) const {
  const auto group = std::span(specs).subspan(members.first, members.count);
  const bool is_split =
      std::ranges::any_of(group, [this](const EventSpec& spec) { return kinds.splits(spec); });
  // A PMU that CPUs share would otherwise be counted once for each of them.
  const std::vector<std::int32_t>& readers = group.front().cpus;
  const bool is_shared =
      target.kind == Target::Kind::cpus && target.ids.empty() && !readers.empty();
  std::vector<Placement> sites;
  for (const Placement placement : placements) {
    if (is_split && placement.cpu < 0) {
      for (const std::int32_t cpu : kinds.cpus()) sites.push_back({placement.thread, cpu});
    } else if (!is_shared || std::ranges::binary_search(readers, placement.cpu)) {
      sites.push_back(placement);
    }
  }
  return sites;
}

Result<void> OpenEvents::open_everywhere(Members members,
                                         const std::vector<Placement>& placements) {
  bool opened_somewhere = false;
  std::optional<Error> gone;
  for (const Placement site : sites_of(members, placements)) {
    auto opened = open_at(members, site, skips_unsupported_ && !opened_somewhere);
    if (opened) {
      opened_somewhere = true;
    } else if (opened.error().code == Errc::no_such_target &&
               target.kind == Target::Kind::processes) {
      gone = opened.error();  // The thread exited after it was listed.
    } else {
      return opened;
    }
  }
  if (gone && !opened_somewhere) return *gone;
  return {};
}

EventSpec OpenEvents::as_member(EventSpec spec, bool leads) const {
  if (target.follows_children()) spec.attr.flags |= flag::inherit;
  if (leads) spec.attr.flags |= flag::disabled;
  if (leads && target.kind == Target::Kind::command) spec.attr.flags |= flag::enable_on_exec;
  return spec;
}

Result<void> OpenEvents::open_at(Members members, Placement site, bool may_skip) {
  OpenGroup group;
  group.events.reserve(members.count);
  for (std::uint32_t index = members.first; index < members.first + members.count; ++index) {
    if (refusals[index] || !kinds.counts_on(specs[index], site.cpu)) continue;
    const bool leads = group.events.empty();
    const bool stands_in = leads && index != members.first && !refusals[members.first];
    EventSpec spec = as_member(specs[index], leads);
    if (stands_in) take_lead(spec.attr, specs[members.first].attr, kinds.is_of_one_kind(spec));
    auto event = kinds.open(spec, site, leads ? nullptr : group.events.data());
    if (event) {
      EventSpec accepted = event->spec();
      accepted.attr.config = spec.attr.config;
      if (stands_in) {
        // Elsewhere it still follows.
        constexpr std::uint64_t of_leaders =
            flag::disabled | flag::pinned | flag::exclusive | flag::enable_on_exec;
        accepted.attr.flags &= ~of_leaders;
      }
      specs[index] = std::move(accepted);
      group.events.push_back(std::move(*event));
      group.indices.push_back(index);
      continue;
    }
    // One kind of core may lack an event that another has.
    const bool skips = may_skip || (skips_unsupported_ && kinds.splits(spec));
    if (!skips || event.error().code != Errc::not_supported || event.error().system_error == ENOSYS)
      return event.error();
    refusals[index] = event.error();
  }
  if (!group.events.empty()) groups.push_back(std::move(group));
  if (members.first != 0 || kinds.counts_on(specs.front(), site.cpu)) return {};
  return open_side_band_at(site);
}

// A program that starts on one kind of core needs its name and its mappings on the other too.
Result<void> OpenEvents::open_side_band_at(Placement site) {
  EventSpec spec = as_member(specs.front(), true);
  wire::EventAttr& attr = spec.attr;
  if ((attr.flags & side_band_flags) == 0) return {};
  const wire::EventAttr dummy = parse_event("dummy")->attr;
  attr.type = dummy.type;
  attr.config = dummy.config;
  attr.config1 = attr.config2 = attr.config3 = 0;
  attr.sample_type &= ~wire::sample_field::branch_stack;
  attr.flags &= ~flag::precise_ip;
  auto event = Event::open(std::move(spec), site);
  if (!event) return event.error();
  groups.push_back({.indices = {0}});
  groups.back().events.push_back(std::move(*event));
  return {};
}

Result<void> OpenEvents::enable() {
  is_enabled_ = true;
  for (OpenGroup& group : groups) {
    if (auto enabled = group.events.front().enable(); !enabled) return enabled;
  }
  return {};
}

Result<void> OpenEvents::disable() {
  is_enabled_ = false;
  for (OpenGroup& group : groups) {
    if (auto disabled = group.events.front().disable(); !disabled) return disabled;
  }
  return {};
}

}  // namespace pmu64
