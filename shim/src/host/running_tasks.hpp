// Describes, from /proc, the processes that began before the sampling did. The kernel reports only
// what changes later, so Recorder adds these records itself.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "pmu64/perf_data_writer.hpp"
#include "pmu64/target.hpp"

namespace pmu64 {

// The processes that the target's samples can come from now.
std::vector<std::int32_t> processes_of(const Target& target);

// Of a process that has exited, or that this user may not look into, these give what can be read.
void add_threads(PerfDataWriter& writer, std::int32_t pid);
void for_each_mapping(std::int32_t pid, const std::function<void(const MappingRecord&)>& visit);

}  // namespace pmu64
