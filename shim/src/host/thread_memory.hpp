// Looks into a running thread through /proc, which the kernel allows whoever may trace it.
// Addresses are 64-bit, since a 32-bit recorder watches 64-bit processes too.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "pmu64/wire.hpp"
#include "system.hpp"

namespace pmu64 {

class ThreadMemory {
 public:
  explicit ThreadMemory(wire::ThreadIds thread);

  bool is_forbidden() const { return file_.error() == EACCES || file_.error() == EPERM; }
  /// False unless all of it could be read.
  bool read(std::uint64_t address, std::span<std::byte> room) const;

 private:
  sys::Descriptor file_;
};

/// The registers that the kernel shows of a thread which is blocked.
struct BlockedThread {
  std::optional<std::uint64_t> call;  ///< The system call's number, if it is in one.
  std::array<std::uint64_t, 6> arguments{};
  std::uint64_t stack_pointer = 0;
  std::uint64_t program_counter = 0;
};

std::optional<BlockedThread> blocked_thread(wire::ThreadIds thread);

}  // namespace pmu64
