// Runs work that may crash or never end, such as parsing a stranger's header, in child processes.
// An item that kills its worker is reported as lost, and a new worker carries on with the rest.
// Clang cannot be cancelled or unwound, so a process is the only safe thing to throw away.

#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <functional>
#include <string>
#include <vector>

#include "support/error.hpp"

namespace abiparity {

/// Items are numbers from 0. A worker takes a batch at a time, so its items can share work.
using Batch = std::vector<std::size_t>;

struct IsolatedWork {
  std::vector<Batch> batches;
  /// How many workers run at once.
  unsigned jobs = 1;
  /// For each item.
  double cpu_seconds = 60;

  /// Runs in a worker, on a batch or on what a dead worker left of it. It must call begin_item()
  /// before it touches an item, and deliver() once for each. An error ends the whole work.
  std::function<Error(llvm::ArrayRef<std::size_t> items)> run;
  /// These run in the caller's process, and exactly one of them for each item. Each worker has a
  /// number of its own, and its results arrive in the order in which it delivered them.
  std::function<void(std::size_t worker, std::size_t item, llvm::StringRef result)> on_result;
  std::function<void(std::size_t item, std::string reason)> on_loss;
};

/// The caller must have no other threads, since workers are forked from it.
Error run_isolated(const IsolatedWork& work);

// The rest is for code that runs in a worker.

/// Starts the item's CPU clock. If the worker dies from here on, the item is to blame.
void begin_item(std::size_t item);
void deliver(std::size_t item, llvm::StringRef result);
/// Ends the worker at once, and loses the present item for this reason.
[[noreturn]] void give_up(const std::string& reason);

/// Ends the worker at once, and the whole work with this error.
[[noreturn]] void fail_work(Error error);

}  // namespace abiparity
