// `pmu64 top`: shows, every few seconds, where the samples of those seconds fell.
#pragma once

#include "hot_spots.hpp"
#include "pmu64/recorder.hpp"
#include "workload.hpp"

namespace pmu64::monitor {

struct TopOptions {
  std::vector<std::string> events;
  RecorderOptions recorder;
  HotSpotOptions table;
  double delay_seconds = 2;
  std::uint32_t entries = 0;     ///< 0: what fits the terminal.
  std::uint32_t iterations = 0;  ///< 0: until the watching is over.
  WorkloadOptions workload;
};

/// Returns the exit status, or throws.
int run_top(const TopOptions& options);

}  // namespace pmu64::monitor
