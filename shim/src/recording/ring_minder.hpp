// Empties a Recorder's rings while the recorder itself is slow to come back to them. Unwinding
// through a large program for the first time, or writing a dump, can take longer than a ring takes
// to fill.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace pmu64 {

class RingMinder {
 public:
  /// `empty_rings` is called on a thread of its own, and only during away().
  explicit RingMinder(std::function<void()> empty_rings);
  RingMinder(const RingMinder&) = delete;
  ~RingMinder();

  template <class Work>
  void away(Work work) {
    struct Absence {
      RingMinder& minder;
      ~Absence() { minder.set_away(false); }
    } const absence{*this};
    set_away(true);
    work();
  }

 private:
  void set_away(bool is_away);
  void run();

  std::function<void()> empty_rings_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::uint64_t absences_ = 0;
  bool is_away_ = false;
  bool is_over_ = false;
  std::thread thread_;
};

}  // namespace pmu64
