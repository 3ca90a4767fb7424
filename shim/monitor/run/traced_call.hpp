// Traces a thread for the length of one system call. A seccomp supervisor does not learn when a
// call returns, and must know that to put back the memory that it has changed for the call.
#pragma once

#include <cstdint>

namespace pmu64::monitor {

/// The thread's signals wait meanwhile. It runs free again when this ends.
class TracedCall {
 public:
  /// For a thread whose call is held. It stops once that call has been told to start again.
  explicit TracedCall(std::int32_t thread);
  TracedCall(const TracedCall&) = delete;
  ~TracedCall();

  /// False if it has another tracer, or tracing is forbidden.
  bool is_traced() const { return is_traced_; }
  /// Lets the thread make its call again. False if it was stopped or killed instead.
  bool restart();
  /// Whether the thread has stopped or ended since.
  bool has_stopped();

 private:
  bool await_stop(int flags);

  std::int32_t thread_;
  bool is_traced_;
  bool is_stopped_ = false;
  int status_ = 0;
  bool has_blocked_signals_ = false;
  std::uint64_t own_signal_mask_ = 0;
};

}  // namespace pmu64::monitor
