#include "thread_memory.hpp"

#include <fcntl.h>

#include <fstream>

#include "running_tasks.hpp"

namespace pmu64 {

ThreadMemory::ThreadMemory(wire::ThreadIds thread) {
  const int opened = open((thread_path(thread) + "/mem").c_str(), O_RDONLY | O_CLOEXEC);
  file_ = sys::Descriptor(opened >= 0 ? opened : -errno);
}

bool ThreadMemory::read(std::uint64_t address, std::span<std::byte> room) const {
  return pread(file_.get(), room.data(), room.size(), static_cast<off_t>(address)) ==
         std::ssize(room);
}

// The file holds "running", or the call's number, its arguments unless that is -1, sp and pc.
std::optional<BlockedThread> blocked_thread(wire::ThreadIds thread) {
  std::ifstream file(thread_path(thread) + "/syscall");
  BlockedThread blocked;
  std::int64_t call = 0;
  file >> call >> std::hex;
  if (call >= 0) {
    blocked.call = call;
    for (std::uint64_t& argument : blocked.arguments) file >> argument;
  }
  file >> blocked.stack_pointer >> blocked.program_counter;
  return file && blocked.stack_pointer != 0 ? std::optional(blocked) : std::nullopt;
}

}  // namespace pmu64
