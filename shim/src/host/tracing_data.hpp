// Copies the formats of tracepoints from tracefs into a recording, so that their fields can be
// decoded on another machine.
#pragma once

#include <vector>

#include "pmu64/perf_data.hpp"

namespace pmu64 {

// RecordingInfo::tracing_data for the tracepoints among `events`, from tracefs; empty if there are
// none. Throws pmu64::Exception.
std::vector<std::byte> tracing_data(const std::vector<RecordedEvent>& events);

}  // namespace pmu64
