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

// Gives the kernel image and its modules. False if the kernel hides where they are.
bool for_each_kernel_mapping(const std::function<void(const MappingRecord&)>& visit);

}  // namespace pmu64
