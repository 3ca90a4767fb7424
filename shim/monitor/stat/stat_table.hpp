// Formats the counts of `pmu64 stat` in the columns of perf stat, for people or for programs.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "pmu64/count.hpp"
#include "pmu64/event_spec.hpp"

namespace pmu64::monitor {

struct StatRow {
  const EventSpec* spec;
  Count count;
  bool supported;
};

struct StatTable {
  using Rows = std::vector<StatRow>;
  using Duration = std::chrono::nanoseconds;

  std::string totals(const Rows& rows, const std::string& subject, Duration elapsed) const;
  std::string interval_heading() const;
  std::string interval(const Rows& rows, Duration since_start, Duration length) const;

  /// Empty: aligned for people. Else value, unit, event, time running, its share of the time
  /// enabled, a metric and the metric's unit.
  std::string separator;
};

}  // namespace pmu64::monitor
