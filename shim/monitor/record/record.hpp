// `pmu64 record`: samples a workload into a perf.data file.
#pragma once

#include <string>
#include <vector>

#include "pmu64/recorder.hpp"
#include "workload.hpp"

namespace pmu64::monitor {

struct EventList {
  std::string events;
  std::string filter;  ///< For each of them; may be empty.
};

struct RecordOptions {
  std::vector<EventList> lists;
  RecorderOptions recorder;
  std::int32_t delay_ms = 0;  ///< -1: until the command "enable".
  std::string control;
  std::uint64_t max_size = 0;
  std::string output = "perf.data";
  bool quiet = false;
  WorkloadOptions workload;
};

int run_record(const RecordOptions& options);

}  // namespace pmu64::monitor
