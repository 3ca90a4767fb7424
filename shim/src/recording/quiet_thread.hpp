// Starts a thread of the library's own.
#pragma once

#include <csignal>
#include <thread>

namespace pmu64 {

/// The program's signals are not for these threads.
template <class Work>
std::thread start_without_signals(Work work) {
  struct Blocked {
    sigset_t previous{};
    Blocked() {
      sigset_t all{};
      sigfillset(&all);
      pthread_sigmask(SIG_SETMASK, &all, &previous);
    }
    ~Blocked() { pthread_sigmask(SIG_SETMASK, &previous, nullptr); }
  } const blocked;
  return std::thread(std::move(work));
}

}  // namespace pmu64
