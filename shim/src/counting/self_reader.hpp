// Reads a thread's own counter by the fastest way that works. SelfCounter and the C API both inline
// it, for the reason that read_count.hpp gives.
#pragma once

#include "read_count.hpp"
#include "this_cpu.hpp"
#include "user_page.hpp"

namespace pmu64 {

class SelfReader {
 public:
  static Result<SelfReader> open(EventSpec spec);

  const Event& event() const { return event_; }

  /// Positive if `reading` was set; else what read(2) returned, for read_error().
  [[gnu::always_inline]] std::int32_t read(Reading& reading) const {
    // Another thread would read the counter of whichever CPU it is on.
    if (page_.present() && owner_ == thread_number) {
      const auto* page = reinterpret_cast<const wire::MmapPage*>(page_.bytes().data());
      if (const auto count = read_user_page(*page, ThisCpu{})) {
        reading = {*count, ThisCpu::method};
        return 1;
      }
    }
    reading.method = ReadMethod::system_call;
    return read_count(event_.descriptor(), both_times, reading.count);
  }

 private:
  explicit SelfReader(Event event);

  // Unlike a pthread_t or a thread id, a number is never given to a later thread. 0: has none yet.
  static inline constinit thread_local std::uint32_t thread_number = 0;

  Event event_;
  sys::Mapping page_;
  std::uint32_t owner_;
};

}  // namespace pmu64
