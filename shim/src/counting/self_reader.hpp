// Reads a thread's own counter by the fastest way that works. SelfCounter and the C API both inline
// it, for the reason that read_count.hpp gives.
#pragma once

#include <mutex>

#include "pmu64/counters.hpp"
#include "pmu64/perf32.h"
#include "pmu64/self_counter.hpp"
#include "read_count.hpp"

namespace pmu64 {

class SelfReader {
 public:
  static Result<SelfReader> open(EventSpec spec);

  const EventSpec& spec() const { return event_ ? event_->spec() : parts_->counters.spec(0); }

  [[gnu::always_inline]] Result<Reading> read() const {
    // Another thread would read the counter of whichever CPU it is on.
    if (perf32_count count; page_.present() && owner_ == thread_number &&
                            perf32_read_page(page_.bytes().data(), &count) != 0) {
      return Reading{Count::scaled(count.raw, count.time_enabled, count.time_running), instruction};
    }
    if (parts_) [[unlikely]] {
      return read_parts();
    }
    Reading reading;
    const std::int32_t result = read_count(event_->descriptor(), both_times, reading.count);
    if (result <= 0) [[unlikely]] {
      return read_error(*event_, result);
    }
    return reading;
  }

 private:
  // Where the cores are of several kinds, no one kernel event follows a thread over all of them.
  struct Parts {
    explicit Parts(Counters opened) : counters(std::move(opened)) {}
    Counters counters;
    std::mutex reading;
  };

  explicit SelfReader(Event event);
  explicit SelfReader(Counters counters) : parts_(std::make_unique<Parts>(std::move(counters))) {}
  Result<Reading> read_parts() const;

#if defined(__i386__) || defined(__x86_64__)
  static constexpr ReadMethod instruction = ReadMethod::rdpmc;
#else
  static constexpr ReadMethod instruction = sizeof(void*) == 8 ? ReadMethod::mrs : ReadMethod::mrc;
#endif

  // Unlike a pthread_t or a thread id, a number is never given to a later thread. 0: has none yet.
  static inline constinit thread_local std::uint32_t thread_number = 0;

  std::optional<Event> event_;  // Either this or the parts.
  std::unique_ptr<Parts> parts_;
  sys::Mapping page_;
  std::uint32_t owner_ = 0;
};

}  // namespace pmu64
