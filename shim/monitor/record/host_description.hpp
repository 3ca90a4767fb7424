// What perf needs to know of this machine's kernel to name its addresses elsewhere.
#pragma once

#include "pmu64/perf_data_writer.hpp"

namespace pmu64::monitor {

RecordingInfo describe_host();

// Adds the kernel image and its modules. False if the kernel hides where they are.
bool add_kernel_mappings(PerfDataWriter& writer);

}  // namespace pmu64::monitor
