// Counts how often and how long the kernel has stopped an event for interrupting too often. No
// sample stands for that time, and none is reported as lost. The recorder and the reader both say
// so.
#pragma once

#include <map>
#include <string>

#include "pmu64/decoder.hpp"

namespace pmu64 {

class Throttling {
 public:
  /// Takes any record, in the order of its ring.
  void add(Record record, const Decoder& decoder) {
    const auto change = decoder.throttle(record);
    if (!change) return;
    if (record.type() == wire::record_type::throttle) {
      ++times_;
      stopped_at_[change->stream_id] = change->time;
    } else if (const auto stop = stopped_at_.extract(change->stream_id)) {
      if (change->time > stop.mapped()) nanoseconds_ += change->time - stop.mapped();
    }
  }

  std::uint64_t times() const { return times_; }
  /// Over all CPUs. A thread that was throttled may also have slept for some of it.
  std::uint64_t nanoseconds() const { return nanoseconds_; }

  std::string sentence() const {
    constexpr std::uint64_t millisecond = 1'000'000;
    return "the kernel throttled the sampling " +
           (times_ == 1 ? "once" : std::to_string(times_) + " times") +
           (nanoseconds_ == 0
                ? ""
                : ", for up to " + std::to_string((nanoseconds_ + millisecond - 1) / millisecond) +
                      " ms in all") +
           ", and what ran then is missing; sample less often, or raise "
           "kernel.perf_event_max_sample_rate";
  }

 private:
  std::uint64_t times_ = 0;
  std::uint64_t nanoseconds_ = 0;
  std::map<std::uint64_t, std::uint64_t> stopped_at_;  // By stream id.
};

}  // namespace pmu64
