#include "stat_runs.hpp"

#include <cmath>
#include <map>

namespace pmu64::monitor {
namespace {

// Exact, since a count may be too large for a double, and a sum of them for 64 bits.
std::uint64_t mean_of(const std::vector<std::uint64_t>& values) {
  std::uint64_t whole = 0;
  std::uint64_t remainder = 0;
  for (const std::uint64_t value : values) {
    whole += value / values.size();
    remainder += value % values.size();
  }
  return whole + (remainder + values.size() / 2) / values.size();
}

// The standard error of the mean, as a percentage of it.
double noise_of(const std::vector<std::uint64_t>& values) {
  const auto count = static_cast<double>(values.size());
  double mean = 0;
  for (const std::uint64_t value : values) mean += static_cast<double>(value) / count;
  double squares = 0;
  for (const std::uint64_t value : values)
    squares += (static_cast<double>(value) - mean) * (static_cast<double>(value) - mean);
  return mean == 0 ? 0 : 100 * std::sqrt(squares / (count - 1) / count) / mean;
}

}  // namespace

void StatRuns::add(const StatTotals& run) { runs_.push_back(run); }

StatTotals StatRuns::means() const {
  if (runs_.size() == 1) return runs_.front();
  StatTotals means{.subject = runs_.front().subject, .runs = runs_.size()};
  std::map<std::pair<std::uint32_t, std::string>, std::vector<Count>> counts;
  std::vector<std::uint64_t> times;
  for (const StatTotals& run : runs_) {
    times.push_back(run.elapsed.count());
    for (const StatRow& row : run.rows) {
      std::vector<Count>& own = counts[{row.event, row.label}];
      if (own.empty()) means.rows.push_back(row);
      own.push_back(row.count);
    }
  }
  means.elapsed = std::chrono::nanoseconds(mean_of(times));
  means.elapsed_noise = noise_of(times);
  for (StatRow& row : means.rows) {
    const auto column = [&](std::uint64_t Count::* member) {
      std::vector<std::uint64_t> values;
      for (const Count& count : counts.at({row.event, row.label})) values.push_back(count.*member);
      values.resize(runs_.size());
      return values;
    };
    row.count = {mean_of(column(&Count::value)), mean_of(column(&Count::raw)),
                 mean_of(column(&Count::time_enabled)), mean_of(column(&Count::time_running))};
    row.noise = noise_of(column(&Count::value));
  }
  return means;
}

}  // namespace pmu64::monitor
