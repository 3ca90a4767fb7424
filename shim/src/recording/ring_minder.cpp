#include "ring_minder.hpp"

#include "quiet_thread.hpp"

namespace pmu64 {

RingMinder::RingMinder(std::function<void()> empty_rings)
    : empty_rings_(std::move(empty_rings)), thread_(start_without_signals([this] { run(); })) {}

RingMinder::~RingMinder() {
  {
    const std::lock_guard lock(mutex_);
    is_over_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void RingMinder::set_away(bool is_away) {
  {
    const std::lock_guard lock(mutex_);
    is_away_ = is_away;
    ++absences_;
  }
  if (is_away) changed_.notify_one();
}

void RingMinder::run() {
  constexpr std::chrono::milliseconds patience{3};
  std::unique_lock lock(mutex_);
  while (!is_over_) {
    changed_.wait(lock, [this] { return is_away_ || is_over_; });
    const std::uint64_t absence = absences_;
    if (!changed_.wait_for(lock, patience, [&] { return absences_ != absence || is_over_; }))
      empty_rings_();
  }
}

}  // namespace pmu64
