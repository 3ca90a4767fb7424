// Formats the counts of `pmu64 stat` in the columns of perf stat, for people or for programs.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "pmu64/count.hpp"
#include "pmu64/event_spec.hpp"

namespace pmu64::monitor {

struct StatRow {
  std::string label;  ///< Its thread or CPU; empty for a whole target.
  std::uint32_t event = 0;
  EventSpec spec;
  Count count;
  bool supported = true;
  std::optional<double> noise;  ///< For a mean, its standard error in percent.

  bool was_counted() const { return supported && count.time_running != 0; }
};

struct CpuTimes {
  std::chrono::nanoseconds user;
  std::chrono::nanoseconds system;
};

struct StatTotals {
  std::string subject;
  std::vector<StatRow> rows;
  std::chrono::nanoseconds elapsed{};
  std::optional<CpuTimes> cpu_times;
  std::size_t runs = 1;
  double elapsed_noise = 0;
};

struct StatTable {
  using Duration = std::chrono::nanoseconds;

  bool is_for_people() const { return separator.empty() && !json; }
  std::string totals(const StatTotals& totals) const;
  std::string interval_heading() const;
  std::string interval(const std::vector<StatRow>& rows, Duration since_start,
                       Duration length) const;

  /// If not empty, the columns are value, unit, event, time running, its share of the time enabled,
  /// a metric and the metric's unit. A label comes first, and a mean's noise after the event.
  std::string separator;
  bool json = false;
  bool labels_are_cpus = false;
  std::string cgroup;  ///< If not empty, a column after the event.
};

}  // namespace pmu64::monitor
