// Self-monitoring: a thread reads its own counter, without a system call where the kernel allows.
#pragma once

#include <memory>
#include <string_view>

#include "pmu64/count.hpp"
#include "pmu64/event_spec.hpp"

namespace pmu64 {

/// The numbers are those of the C API.
enum class ReadMethod : std::uint8_t {
  system_call = 0,
  rdpmc = 1,  ///< i386 and x86-64
  mrs = 2,    ///< AArch64
  mrc = 3,    ///< A32 and T32
};

/// "read()", "rdpmc", "mrs" or "mrc".
PMU64_API const char* read_method_name(ReadMethod method) noexcept;

struct Reading {
  /// If the kernel offers no clock to user space, a read without a system call gives the times as
  /// of the last context switch. They are equal then, and the value is still exact.
  Count count;
  ReadMethod method = ReadMethod::system_call;
};

/// Counts the thread that opens it, from then on. Any thread may read it.
class PMU64_API SelfCounter {
 public:
  static Result<SelfCounter> open(std::string_view event);
  static Result<SelfCounter> open(EventSpec spec);

  SelfCounter(SelfCounter&&) noexcept;
  SelfCounter& operator=(SelfCounter&&) noexcept;
  ~SelfCounter();

  /// Chooses its way afresh each time: read(2) for a software event, for one that is waiting for
  /// a hardware counter, and from another thread or a forked child.
  Result<Reading> read() const;

  /// As the kernel accepted it.
  const EventSpec& spec() const;

 private:
  struct State;
  explicit SelfCounter(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace pmu64
