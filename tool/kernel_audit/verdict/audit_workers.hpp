// Runs the items of an audit in worker processes, and brings back a plain value for each.

#pragma once

#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

#include <map>

#include "input/read_options.hpp"
#include "support/transfer.hpp"
#include "support/workers.hpp"

namespace abiparity::audit {

/// `work` runs in a worker. `on_result` or `on_loss` then runs in the caller's process.
template <typename Result>
Error run_in_workers(std::size_t count, const ReadOptions& options,
                     llvm::function_ref<Result(std::size_t item)> work,
                     llvm::function_ref<void(std::size_t item, Result result)> on_result,
                     llvm::function_ref<void(std::size_t item, std::string reason)> on_loss) {
  // Terms are walked by recursion, and can be deep. Only the part that is used takes memory.
  constexpr unsigned stack_bytes = 512 << 20;
  Encoder encoder;
  std::map<std::size_t, Decoder> decoders;
  IsolatedWork isolated{
      .jobs = llvm::hardware_concurrency(options.jobs).compute_thread_count(),
      .cpu_seconds = options.cpu_seconds,
      .run =
          [&](llvm::ArrayRef<std::size_t> items) {
            for (const std::size_t item : items) {
              begin_item(item);
              Result result;
              llvm::thread(std::optional(stack_bytes), [&] { result = work(item); }).join();
              deliver(item, encoder.encode(result));
            }
            return Error::success();
          },
      .on_result =
          [&](std::size_t worker, std::size_t item, llvm::StringRef bytes) {
            on_result(item, decoders[worker].decode<Result>(bytes));
          },
      .on_loss = on_loss};
  // Neighbours lead to the same files, so one worker takes a few of them.
  const std::size_t batch_size =
      std::clamp<std::size_t>(count / (16 * std::size_t{isolated.jobs}), 1, 8);
  for (std::size_t item = 0; item < count; ++item) {
    if (item % batch_size == 0) isolated.batches.emplace_back();
    isolated.batches.back().push_back(item);
  }
  return count == 0 ? Error::success() : run_isolated(isolated);
}

}  // namespace abiparity::audit
