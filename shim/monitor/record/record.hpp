// `pmu64 record`: samples a workload into a perf.data file.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "workload.hpp"

namespace pmu64::monitor {

struct RecordOptions {
  std::vector<std::string> events;
  std::uint64_t period = 0;
  std::uint64_t frequency = 0;
  bool callchains = false;
  bool data_addresses = false;
  bool branches = false;
  bool cpu = false;
  std::uint32_t pages = 128;
  std::string output = "perf.data";
  bool quiet = false;
  WorkloadOptions workload;
};

int run_record(const RecordOptions& options);

}  // namespace pmu64::monitor
