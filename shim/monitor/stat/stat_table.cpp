#include "stat_table.hpp"

#include <algorithm>
#include <cstdio>

namespace pmu64::monitor {
namespace {

using Rows = StatTable::Rows;

template <class... Values>
std::string printed(const char* format, Values... values) {
  std::string text(std::snprintf(nullptr, 0, format, values...), '\0');
  std::snprintf(text.data(), text.size() + 1, format, values...);
  return text;
}

std::string seconds(StatTable::Duration time) {
  const auto nanoseconds = static_cast<long long>(time.count());
  return printed("%lld.%09lld", nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000);
}

bool counted(const StatRow& row) { return row.supported && row.count.time_running != 0; }

std::string value_text(const StatRow& row) {
  if (!row.supported) return "<not supported>";
  if (!counted(row)) return "<not counted>";
  // Whole counts never pass through a double, which would round those above 2^53.
  if (row.spec->scale == 1) return std::to_string(row.count.value);
  return printed("%.2f", static_cast<double>(row.count.value) * row.spec->scale);
}

bool is_event(const StatRow& row, std::uint32_t type, std::uint64_t config) {
  return row.spec->attr.type == type && row.spec->attr.config == config;
}

bool is_clock(const StatRow& row) {
  return is_event(row, wire::event_type::software, 0) ||
         is_event(row, wire::event_type::software, 1);
}

struct Metric {
  std::string value;
  std::string unit;
};

Metric metric_of(const StatRow& row, const Rows& rows, StatTable::Duration elapsed) {
  enum Hardware : std::uint8_t {
    cycles,
    instructions,
    references,
    misses,
    branches,
    branch_misses
  };
  if (!counted(row)) return {};
  const auto value = static_cast<double>(row.count.value);
  const auto total = [&](auto matches) {
    const auto found = std::ranges::find_if(
        rows, [&](const StatRow& other) { return counted(other) && matches(other); });
    return found == rows.end() ? 0 : static_cast<double>(found->count.value);
  };
  // A ratio means something only between events at the same privilege levels.
  const auto base_of = [&](Hardware part, Hardware whole) {
    constexpr auto levels = wire::attr_flag::exclude_user | wire::attr_flag::exclude_kernel;
    if (!is_event(row, wire::event_type::hardware, part)) return 0.0;
    return total([&](const StatRow& other) {
      return is_event(other, wire::event_type::hardware, whole) &&
             ((other.spec->attr.flags ^ row.spec->attr.flags) & levels) == 0;
    });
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
  const double nanoseconds = total(is_clock);
  if (nanoseconds == 0 || row.spec->scale != 1) return {};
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

std::string lines(const Rows& rows, const std::string& prefix, const std::string& separator,
                  StatTable::Duration elapsed) {
  std::string text;
  for (const StatRow& row : rows) {
    const Count& count = row.count;
    const Metric metric = metric_of(row, rows, elapsed);
    const bool whole_time = count.time_running == count.time_enabled;
    const std::string share =
        printed("%.2f", whole_time ? 100.0
                                   : 100 * static_cast<double>(count.time_running) /
                                         static_cast<double>(count.time_enabled));
    text += prefix;
    if (separator.empty()) {
      text += printed("%18s %-4s %-32s", value_text(row).c_str(), row.spec->unit.c_str(),
                      row.spec->name.c_str());
      text += printed(" %c %8s %-20s", metric.value.empty() ? ' ' : '#', metric.value.c_str(),
                      metric.unit.c_str());
      if (!whole_time) text += printed(" (%s%%)", share.c_str());
      text.erase(text.find_last_not_of(' ') + 1);
    } else {
      for (const std::string& column : {value_text(row), row.spec->unit, row.spec->name,
                                        std::to_string(count.time_running), share, metric.value}) {
        text.append(column).append(separator);
      }
      text += metric.unit;
    }
    text += '\n';
  }
  return text;
}

}  // namespace

std::string StatTable::totals(const Rows& rows, const std::string& subject,
                              Duration elapsed) const {
  if (!separator.empty()) return lines(rows, "", separator, elapsed);
  return "\n Performance counter stats for " + subject + ":\n\n" + lines(rows, "", "", elapsed) +
         printed("\n%18s seconds time elapsed\n\n", seconds(elapsed).c_str());
}

std::string StatTable::interval_heading() const {
  return separator.empty() ? "#           time             counts unit events\n" : "";
}

std::string StatTable::interval(const Rows& rows, Duration since_start, Duration length) const {
  const std::string time = printed("%16s", seconds(since_start).c_str());
  return lines(rows, time + (separator.empty() ? " " : separator), separator, length);
}

}  // namespace pmu64::monitor
