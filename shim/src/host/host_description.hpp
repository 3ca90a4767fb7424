// Describes this machine and the layout of its kernel for a recording, so that the kernel's
// addresses can be named elsewhere. Readers also compare a recording with it.
#pragma once

#include "pmu64/perf_data_writer.hpp"

namespace pmu64 {

RecordingInfo describe_host();

// Whether a recording was made under the very kernel build that runs here.
bool is_this_kernel(const RecordingInfo& recorded);
// Whether it was made on a machine of this one's name.
bool is_this_host(const RecordingInfo& recorded);

// Adds the kernel image and its modules. False if the kernel hides where they are.
bool add_kernel_mappings(PerfDataWriter& writer);

}  // namespace pmu64
