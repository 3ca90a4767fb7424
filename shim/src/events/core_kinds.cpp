#include "core_kinds.hpp"

#include <algorithm>

#include "pmu64/kernel.hpp"
#include "read_count.hpp"
#include "text.hpp"

namespace pmu64 {
namespace {

bool is_generic_hardware(const EventSpec& spec) {
  return spec.attr.type == wire::event_type::hardware ||
         spec.attr.type == wire::event_type::hw_cache;
}

}  // namespace

CoreKinds::CoreKinds() {
  for (const std::string& pmu : pmu_names()) {
    const std::string folder = EventSources().pmus + '/' + pmu;
    const auto cpus = parse_cpu_list(sys::read_line(folder + "/cpus").value_or(""));
    if (!cpus) continue;
    const auto type = parse_integer<std::uint32_t>(sys::read_line(folder + "/type").value_or(""));
    if (type) kinds_.push_back({*type, *cpus});
  }
  if (kinds_.size() < 2) kinds_.clear();
}

// Newer kernels take a generic event's PMU from the top of its config.
const CoreKinds::Kind* CoreKinds::named_by(const EventSpec& spec) const {
  const std::uint64_t type = is_generic_hardware(spec) ? spec.attr.config >> 32 : spec.attr.type;
  const auto kind = std::ranges::find(kinds_, type, &Kind::pmu_type);
  return kind == kinds_.end() ? nullptr : &*kind;
}

const CoreKinds::Kind* CoreKinds::kind_of(std::int32_t cpu) const {
  const auto kind = std::ranges::find_if(
      kinds_, [cpu](const Kind& each) { return std::ranges::binary_search(each.cpus, cpu); });
  return kind == kinds_.end() ? nullptr : &*kind;
}

bool CoreKinds::splits(const EventSpec& spec) const {
  return !kinds_.empty() && (is_generic_hardware(spec) || spec.attr.type == wire::event_type::raw ||
                             named_by(spec) != nullptr);
}

std::vector<std::int32_t> CoreKinds::cpus() const {
  std::vector<std::int32_t> all;
  for (const Kind& kind : kinds_) all.insert(all.end(), kind.cpus.begin(), kind.cpus.end());
  std::ranges::sort(all);
  return all;
}

bool CoreKinds::counts_on(const EventSpec& spec, std::int32_t cpu) const {
  if (!splits(spec)) return true;
  const Kind* kind = kind_of(cpu);
  const Kind* named = named_by(spec);
  return kind != nullptr && (named == nullptr || named == kind);
}

// Older kernels refuse a PMU in the config, and choose the PMU by the CPU.
Result<Event> CoreKinds::open(const EventSpec& spec, Placement placement,
                              const Event* leader) const {
  const Kind* kind = kind_of(placement.cpu);
  if (kind != nullptr && is_generic_hardware(spec) && named_by(spec) == nullptr) {
    EventSpec on_kind = spec;
    on_kind.attr.config |= std::uint64_t{kind->pmu_type} << 32;
    if (auto event = Event::open(on_kind, placement, leader)) return event;
  }
  return Event::open(spec, placement, leader);
}

Result<Event> open_presence_clock(const Event& hardware, bool may_pin) {
  namespace flag = wire::attr_flag;
  const std::uint64_t flags = hardware.spec().attr.flags;
  EventSpec spec = *parse_event("dummy:u");
  spec.name = hardware.spec().name;
  spec.attr.read_format = both_times;
  spec.attr.flags |= flag::disabled | (flags & (flag::inherit | flag::enable_on_exec));
  if (!may_pin) return Event::open(spec, hardware.placement());

  // Before Linux 6.2 a thread's software events run on another clock than its hardware events. A
  // hardware member moves its leader to the hardware's clock for good. From then on the leader is
  // multiplexed as if it needed a counter, unless it is pinned.
  spec.attr.flags |= flag::pinned;
  auto clock = Event::open(spec, hardware.placement());
  if (!clock) return clock;
  EventSpec member = hardware.spec();
  member.attr.flags &= ~flag::pinned;
  if (auto joined = Event::open(member, hardware.placement(), &*clock); !joined) return joined;
  return clock;
}

}  // namespace pmu64
