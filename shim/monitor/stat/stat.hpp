// `pmu64 stat`: counts events while a workload runs, and prints the counts.
#pragma once

#include "workload.hpp"

namespace pmu64::monitor {

struct StatOptions {
  std::vector<std::string> events;
  std::string separator;
  std::string output;
  std::int32_t interval_ms = 0;
  std::uint32_t runs = 1;
  int detail = 0;
  bool json = false;
  bool per_thread = false;
  bool per_cpu = false;
  WorkloadOptions workload;
};

/// `pmu64 stat`. Returns the exit status, or throws.
int run_stat(const StatOptions& options);

}  // namespace pmu64::monitor
