// `pmu64 trace`: decodes an Arm CoreSight snapshot into instruction samples or branches.
#pragma once

#include <cstdint>
#include <string>

namespace pmu64::monitor {

struct TraceOptions {
  std::string folder;
  std::uint64_t period = 1;
  bool branches = false;
};

int run_trace(const TraceOptions& options);

}  // namespace pmu64::monitor
