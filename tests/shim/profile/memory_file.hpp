// A file in memory, for tests of code that takes a path or a descriptor.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>

#include "pmu64/result.hpp"

namespace pmu64 {

// A regular file that needs no folder and no cleaning up.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view content = {}) {
    const ssize_t written = pwrite(descriptor_, content.data(), content.size(), 0);
    if (written != static_cast<ssize_t>(content.size())) {
      Error::from_errno("cannot fill a memory file", errno).raise();
    }
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  int descriptor() const { return descriptor_; }
  std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_ = memfd_create("perf.data", MFD_CLOEXEC | MFD_ALLOW_SEALING);
};

}  // namespace pmu64
