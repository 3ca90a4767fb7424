// Records for processes that began before the sampling did, made from /proc.
#pragma once

#include <cstdint>
#include <vector>

#include "pmu64/perf_data_writer.hpp"
#include "pmu64/target.hpp"

namespace pmu64::monitor {

// The processes that the target's samples can come from now.
std::vector<std::int32_t> processes_of(const Target& target);

// Adds its threads and its executable mappings, or with `with_data` all of them. A process that has
// exited, or that this user may not look into, adds what can still be read.
void add_process(PerfDataWriter& writer, std::int32_t pid, bool with_data);

}  // namespace pmu64::monitor
