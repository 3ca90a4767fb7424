#include "crash_guard.hpp"

#include <csetjmp>
#include <csignal>

namespace pmu64::monitor {
namespace {

sigjmp_buf way_back;

}  // namespace

bool survives(const std::function<void()>& work) {
  struct Handler {
    struct sigaction previous{};
    ~Handler() { sigaction(SIGSEGV, &previous, nullptr); }
  } handler;
  struct sigaction jump{};
  jump.sa_handler = [](int) { siglongjmp(way_back, 1); };
  sigaction(SIGSEGV, &jump, &handler.previous);
  if (sigsetjmp(way_back, 1) != 0) return false;
  work();
  return true;
}

}  // namespace pmu64::monitor
