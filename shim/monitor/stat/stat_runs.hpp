// Averages the runs of `pmu64 stat -r`, and says how sure each mean is.
#pragma once

#include "stat_table.hpp"

namespace pmu64::monitor {

class StatRuns {
 public:
  void add(const StatTotals& run);
  /// After one run, that run itself. A row that a run lacks counts as 0 there.
  StatTotals means() const;

 private:
  std::vector<StatTotals> runs_;
};

}  // namespace pmu64::monitor
