// Describes, from /proc, the processes that began before the sampling did. The kernel reports only
// what changes later, so Recorder adds these records itself.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "pmu64/side_band.hpp"
#include "pmu64/target.hpp"

namespace pmu64 {

// The processes that the target's samples can come from now.
std::vector<std::int32_t> processes_of(const Target& target);

struct RunningThread {
  wire::ThreadIds parent;
  wire::ThreadIds ids;
  std::string name;
};

// Of a process that has exited, or that this user may not look into, these give what can be read.
std::vector<RunningThread> threads_of(std::int32_t pid);
void for_each_mapping(std::int32_t pid, const std::function<void(const MappingRecord&)>& visit);

// Its folder under /proc.
std::string thread_path(wire::ThreadIds thread);
// As ps shows it: 'R' if it runs or may, 'S' or 'D' if it sleeps. 'X' if it is gone.
char thread_state(wire::ThreadIds thread);
// The process's id or, once its main thread has left, that of a thread which still has its memory.
std::int32_t living_thread(std::int32_t pid);

}  // namespace pmu64
