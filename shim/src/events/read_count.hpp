// Reads one event's count with read(2). It is inline because a return just after a system call is
// mispredicted, which would cost more than the rest of the call.
#pragma once

#include "pmu64/event.hpp"
#include "system.hpp"

namespace pmu64 {

inline constexpr std::uint64_t both_times =
    wire::read_format::total_time_enabled | wire::read_format::total_time_running;

/// Returns what read(2) did; `count` is set if that is positive. Not for a group's format.
[[gnu::always_inline]] inline std::int32_t read_count(int descriptor, std::uint64_t read_format,
                                                      Count& count) {
  std::array<std::uint64_t, 5> words;
  const std::int32_t result = sys::read(descriptor, words);
  if (result > 0) [[likely]] {
    count = (read_format & both_times) == both_times ? Count::scaled(words[0], words[1], words[2])
                                                     : Count{words[0], words[0]};
  }
  return result;
}

/// For a read(2) that returned 0 or a negative errno.
[[gnu::cold, gnu::noinline]] Error read_error(const Event& event, std::int32_t result);

}  // namespace pmu64
