// Derives the figure that `pmu64 stat` prints beside a count, such as instructions per cycle.
#pragma once

#include "stat_table.hpp"

namespace pmu64::monitor {

/// Both are empty if the other rows give nothing to relate the count to.
struct Metric {
  std::string value;
  std::string unit;
};

Metric metric_of(const StatRow& row, const std::vector<StatRow>& rows, StatTable::Duration elapsed);

}  // namespace pmu64::monitor
