// The thread whose system call the supervisor holds: its memory and its mappings, through /proc.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "owned_descriptor.hpp"

namespace pmu64::monitor {

struct MappedRange {
  std::uint64_t start;
  std::uint64_t end;
  bool is_code;
};

/// Empty if they cannot be read.
std::vector<MappedRange> mappings_of(std::int32_t thread);

class Caller {
 public:
  explicit Caller(std::int32_t thread);

  std::int32_t thread() const { return thread_; }
  /// The errno that keeps its memory closed, or 0.
  int refusal() const { return refusal_; }
  /// "perf (1234)".
  std::string name() const;
  /// Of an entry in its folder of /proc.
  std::string path(const std::string& entry) const;

  /// Returns how many bytes there were.
  std::size_t read(std::uint64_t address, std::span<std::byte> room) const;
  /// Also where the thread itself may only read, as a debugger does.
  bool write(std::uint64_t address, std::span<const std::byte> bytes) const;

 private:
  std::int32_t thread_;
  OwnedDescriptor memory_;
  int refusal_;
};

}  // namespace pmu64::monitor
