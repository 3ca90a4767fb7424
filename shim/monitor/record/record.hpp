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
  std::string output = "perf.data";
  bool quiet = false;
  WorkloadOptions workload;
};

int run_record(const RecordOptions& options);

}  // namespace pmu64::monitor
