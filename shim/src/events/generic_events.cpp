// The events that have the same name and number on every machine.
#include <algorithm>

#include "event_names.hpp"
#include "text.hpp"

namespace pmu64 {
namespace {

struct Spellings {
  std::string_view usual;
  std::string_view other = {};
};

// In each table the index is the kernel's number.
constexpr auto hardware_events = std::to_array<Spellings>({
    {"cycles", "cpu-cycles"},
    {"instructions"},
    {"cache-references"},
    {"cache-misses"},
    {"branches", "branch-instructions"},
    {"branch-misses"},
    {"bus-cycles"},
    {"stalled-cycles-frontend", "idle-cycles-frontend"},
    {"stalled-cycles-backend", "idle-cycles-backend"},
    {"ref-cycles"},
});

constexpr auto software_events = std::to_array<Spellings>({
    {"cpu-clock"},
    {"task-clock"},
    {"page-faults", "faults"},
    {"context-switches", "cs"},
    {"cpu-migrations", "migrations"},
    {"minor-faults"},
    {"major-faults"},
    {"alignment-faults"},
    {"emulation-faults"},
    {"dummy"},
    {"bpf-output"},
    {"cgroup-switches"},
});

constexpr auto caches = std::to_array<Spellings>({
    {"L1-dcache", "l1d"},
    {"L1-icache", "l1i"},
    {"LLC"},
    {"dTLB"},
    {"iTLB"},
    {"branch"},
    {"node"},
});

constexpr auto cache_operations = std::to_array<Spellings>({
    {"loads", "load"},
    {"stores", "store"},
    {"prefetches", "prefetch"},
});

template <std::size_t N>
std::optional<std::uint64_t> number_in(const std::array<Spellings, N>& table,
                                       std::string_view name) {
  const auto found = std::ranges::find_if(table, [&](const Spellings& entry) {
    return name == lower_case(entry.usual) || name == entry.other;
  });
  if (name.empty() || found == table.end()) return std::nullopt;
  return found - table.begin();
}

// CACHE-OPERATION, CACHE-OPERATION-misses, or CACHE-misses for loads.
std::optional<std::uint64_t> cache_config(std::string_view name) {
  constexpr std::string_view miss_suffix = "-misses";
  const std::uint64_t misses = name.ends_with(miss_suffix) ? 1U << 16 : 0;
  if (misses != 0) {
    name.remove_suffix(miss_suffix.size());
    if (const auto cache = number_in(caches, name)) return *cache | misses;
  }
  const auto dash = name.rfind('-');
  if (dash == std::string_view::npos) return std::nullopt;
  const auto cache = number_in(caches, name.substr(0, dash));
  const auto operation = number_in(cache_operations, name.substr(dash + 1));
  if (!cache || !operation) return std::nullopt;
  return *cache | *operation << 8 | misses;
}

}  // namespace

std::optional<EventSpec> generic_event(std::string_view spelling) {
  EventSpec spec{.name = std::string(spelling)};
  const std::string name = lower_case(spelling);
  const auto is = [&](std::uint32_t type, std::optional<std::uint64_t> config) {
    spec.attr.type = type;
    spec.attr.config = config.value_or(0);
    return config.has_value();
  };
  if (name == "cpu-clock" || name == "task-clock") {
    spec.scale = 1e-6;
    spec.unit = "msec";
  }
  if (is(wire::event_type::hardware, number_in(hardware_events, name)) ||
      is(wire::event_type::software, number_in(software_events, name)) ||
      is(wire::event_type::hw_cache, cache_config(name)) ||
      (name.starts_with('r') &&
       is(wire::event_type::raw, parse_integer<std::uint64_t>(name.substr(1), 16)))) {
    return spec;
  }
  return std::nullopt;
}

std::vector<ListedEvent> list_generic_events() {
  using Kind = ListedEvent::Kind;
  std::vector<ListedEvent> events;
  const auto add = [&](Kind kind, std::string_view name, std::string_view other = {}) {
    events.push_back({kind, std::string(name), std::string(other)});
  };
  for (const Spellings& event : hardware_events) add(Kind::hardware, event.usual, event.other);
  for (const Spellings& event : software_events) add(Kind::software, event.usual, event.other);
  for (const Spellings& cache : caches) {
    const std::string prefix = std::string(cache.usual) + '-';
    for (const Spellings& operation : cache_operations) {
      add(Kind::cache, prefix + std::string(operation.usual));
      add(Kind::cache, prefix + std::string(operation.other) + "-misses");
    }
  }
  return events;
}

std::vector<std::string> generic_event_names() {
  std::vector<std::string> names;
  names.reserve(hardware_events.size() + software_events.size());
  for (const Spellings& event : hardware_events) names.emplace_back(event.usual);
  for (const Spellings& event : software_events) names.emplace_back(event.usual);
  return names;
}

}  // namespace pmu64
