#include "stat_metric.hpp"

#include <algorithm>

#include "messages.hpp"

namespace pmu64::monitor {
namespace {

bool is_event(const StatRow& row, std::uint32_t type, std::uint64_t config) {
  return row.spec.attr.type == type && row.spec.attr.config == config;
}

bool is_clock(const StatRow& row) {
  return is_event(row, wire::event_type::software, 0) ||
         is_event(row, wire::event_type::software, 1);
}

}  // namespace

Metric metric_of(const StatRow& row, const std::vector<StatRow>& rows,
                 StatTable::Duration elapsed) {
  enum Hardware : std::uint8_t {
    cycles,
    instructions,
    references,
    misses,
    branches,
    branch_misses
  };
  if (!row.was_counted()) return {};
  const auto value = static_cast<double>(row.count.value);
  const auto total = [&](auto matches) {
    const auto found = std::ranges::find_if(rows, [&](const StatRow& other) {
      return other.was_counted() && other.label == row.label && matches(other);
    });
    return found == rows.end() ? 0 : static_cast<double>(found->count.value);
  };
  // A ratio means something only between events at the same privilege levels.
  const auto total_alike = [&](std::uint64_t config) {
    constexpr auto levels = wire::attr_flag::exclude_user | wire::attr_flag::exclude_kernel;
    return total([&](const StatRow& other) {
      return is_event(other, row.spec.attr.type, config) &&
             ((other.spec.attr.flags ^ row.spec.attr.flags) & levels) == 0;
    });
  };
  const auto base_of = [&](Hardware part, Hardware whole) {
    return is_event(row, wire::event_type::hardware, part) ? total_alike(whole) : 0;
  };
  if (is_clock(row))
    return {printed("%.3f", value / static_cast<double>(elapsed.count())), "CPUs utilized"};
  if (const double base = base_of(instructions, cycles); base != 0) {
    return {printed("%.2f", value / base), "insn per cycle"};
  }
  if (const double base = base_of(branch_misses, branches); base != 0) {
    return {printed("%.2f", 100 * value / base), "% of all branches"};
  }
  if (const double base = base_of(misses, references); base != 0) {
    return {printed("%.2f", 100 * value / base), "% of all cache refs"};
  }
  constexpr std::uint64_t cache_miss = 1U << 16;
  if (row.spec.attr.type == wire::event_type::hw_cache &&
      (row.spec.attr.config & cache_miss) != 0) {
    if (const double base = total_alike(row.spec.attr.config & ~cache_miss); base != 0) {
      return {printed("%.2f", 100 * value / base), "% of all accesses"};
    }
  }
  const double nanoseconds = total(is_clock);
  if (nanoseconds == 0 || row.spec.scale != 1) return {};
  if (is_event(row, wire::event_type::hardware, cycles))
    return {printed("%.3f", value / nanoseconds), "GHz"};
  double rate = value / nanoseconds * 1e9;
  std::string prefix;
  for (const char* larger : {"K", "M", "G"}) {
    if (rate < 1000) break;
    rate /= 1000;
    prefix = larger;
  }
  return {printed("%.3f", rate), prefix + "/sec"};
}

}  // namespace pmu64::monitor
