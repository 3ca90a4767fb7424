#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <csignal>
#include <ctime>
#include <optional>
#include <string>
#include <vector>

namespace abiparity {

/// Lets a thread survive work that crashes, overflows the stack, runs on or gives up. Clang has no
/// way to be cancelled, so the work is left by a jump: nothing that it touched may be used or
/// destroyed afterwards. One for each thread.
class Guard {
 public:
  Guard();
  ~Guard();
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;

  /// Why the work did not end, if it did not.
  std::optional<std::string> run(llvm::function_ref<void()> work);

 private:
  /// A handler cannot run on the stack that overflowed.
  std::vector<char> signal_stack_;
  stack_t earlier_stack_{};
  timer_t timer_{};
};

/// Leaves the work that this thread's Guard is running.
[[noreturn]] void give_up(std::string reason);

}  // namespace abiparity
