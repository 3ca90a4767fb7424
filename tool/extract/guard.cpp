#include "extract/guard.hpp"

#include <llvm/Support/ErrorHandling.h>
#include <ucontext.h>
#include <unistd.h>

#include <csetjmp>
#include <cstring>
#include <mutex>

#include "extract/limits.hpp"
#include "support/error.hpp"

extern "C" const char __executable_start, etext;

namespace abiparity {
namespace {

constexpr int gave_up = -1;
constexpr int out_of_time = SIGVTALRM;

thread_local sigjmp_buf* way_out = nullptr;
thread_local int cause = 0;
thread_local std::string given_reason;

/// A jump out of the C library could leave malloc's lock held.
bool is_in_this_program([[maybe_unused]] const ucontext_t& context) {
#if defined(__x86_64__)
  const auto* address = reinterpret_cast<const char*>(context.uc_mcontext.gregs[REG_RIP]);
#elif defined(__aarch64__)
  const auto* address = reinterpret_cast<const char*>(context.uc_mcontext.pc);
#else
  const auto* address = &__executable_start;
#endif
  return address >= &__executable_start && address < &etext;
}

void on_signal(int number, siginfo_t*, void* context) {
  if (number == out_of_time) {
    if (!way_out || !is_in_this_program(*static_cast<ucontext_t*>(context))) return;
  } else if (!way_out) {
    signal(number, SIG_DFL);
    raise(number);
    return;
  }
  cause = number;
  siglongjmp(*way_out, 1);
}

void install_handlers() {
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, out_of_time}) {
    sigaction(number, &action, nullptr);
  }
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) {
    if (way_out) give_up(text("Clang gave up: {0}", reason));
    llvm::errs() << "abiparity: error: " << reason << "\n";
    _exit(2);
  });
}

}  // namespace

Guard::Guard() : signal_stack_(std::size_t{1} << 16) {
  static std::once_flag installed;
  std::call_once(installed, install_handlers);
  const stack_t stack{.ss_sp = signal_stack_.data(), .ss_size = signal_stack_.size()};
  sigaltstack(&stack, &earlier_stack_);

  sigevent event{.sigev_signo = out_of_time, .sigev_notify = SIGEV_THREAD_ID};
  event._sigev_un._tid = gettid();
  timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_);
}

Guard::~Guard() {
  timer_delete(timer_);
  sigaltstack(&earlier_stack_, nullptr);
}

std::optional<std::string> Guard::run(llvm::function_ref<void()> work) {
  const itimerspec deadline{.it_interval = {.tv_nsec = 10'000'000},
                            .it_value = {.tv_sec = limits::cpu_seconds_per_header}};
  timer_settime(timer_, 0, &deadline, nullptr);
  sigjmp_buf here;
  cause = 0;
  if (sigsetjmp(here, 0) == 0) {
    way_out = &here;
    work();
  }
  way_out = nullptr;

  if (cause == 0) return std::nullopt;
  if (cause == gave_up) return given_reason;
  if (cause == out_of_time) {
    return text("it takes more than the limit of {0} CPU seconds", limits::cpu_seconds_per_header);
  }
  return text("Clang crashed on it (SIG{0})", sigabbrev_np(cause));
}

void give_up(std::string reason) {
  given_reason = std::move(reason);
  cause = gave_up;
  siglongjmp(*way_out, 1);
}

}  // namespace abiparity
