#include "traced_call.hpp"

#include <sys/ptrace.h>
#include <sys/wait.h>

#include <csignal>
#include <initializer_list>

namespace pmu64::monitor {
namespace {

constexpr int at_interrupt = SIGTRAP | PTRACE_EVENT_STOP << 8;
constexpr int at_system_call = SIGTRAP | 0x80;

}  // namespace

TracedCall::TracedCall(std::int32_t thread)
    : thread_(thread),
      is_traced_(ptrace(PTRACE_SEIZE, thread, 0L, long{PTRACE_O_TRACESYSGOOD}) == 0) {
  if (is_traced_) ptrace(PTRACE_INTERRUPT, thread, 0L, 0L);
}

TracedCall::~TracedCall() {
  if (!is_traced_ || !await_stop(0) || !WIFSTOPPED(status_)) return;
  if (has_blocked_signals_)
    ptrace(PTRACE_SETSIGMASK, thread_, sizeof own_signal_mask_, &own_signal_mask_);
  const int stop = status_ >> 8;
  const long signal_to_deliver = stop < at_system_call ? stop : 0;
  // It fails if the thread was killed meanwhile, and its parent hears of that only after its
  // tracer.
  if (ptrace(PTRACE_DETACH, thread_, 0L, signal_to_deliver) != 0) waitpid(thread_, nullptr, __WALL);
}

bool TracedCall::await_stop(int flags) {
  if (!is_stopped_) is_stopped_ = waitpid(thread_, &status_, __WALL | flags) != 0;
  return is_stopped_;
}

bool TracedCall::has_stopped() { return await_stop(WNOHANG); }

bool TracedCall::restart() {
  for (const int expected : {at_interrupt, at_system_call}) {
    if (!await_stop(0) || !WIFSTOPPED(status_) || status_ >> 8 != expected) return false;
    if (!has_blocked_signals_) {
      const std::uint64_t all = UINT64_MAX;
      has_blocked_signals_ =
          ptrace(PTRACE_GETSIGMASK, thread_, sizeof all, &own_signal_mask_) == 0 &&
          ptrace(PTRACE_SETSIGMASK, thread_, sizeof all, &all) == 0;
    }
    ptrace(PTRACE_SYSCALL, thread_, 0L, 0L);
    is_stopped_ = false;
    status_ = 0;
  }
  return true;
}

}  // namespace pmu64::monitor
