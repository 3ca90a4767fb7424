#include "extract/extract.hpp"

#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

#include <atomic>
#include <mutex>

#include "extract/batch.hpp"

namespace abiparity {
namespace {

/// Clang recurses on long expressions. Only the pages that it touches cost memory.
constexpr unsigned stack_bytes = 128 << 20;
/// Below this, a batch spends more on starting its parser than a second core gains.
constexpr std::size_t least_batch = 16;

struct Task {
  std::size_t abi_index;
  std::span<const Header> headers;
};

std::vector<Task> split(const std::vector<HeaderSet>& sets, unsigned jobs) {
  std::vector<Task> tasks;
  for (const auto& [index, set] : llvm::enumerate(sets)) {
    const std::size_t shares = llvm::divideCeil(jobs, sets.size());
    const std::size_t size = std::max(least_batch, llvm::divideCeil(set.headers.size(), shares));
    for (std::span<const Header> rest = set.headers; !rest.empty();) {
      tasks.push_back({index, rest.first(std::min(size, rest.size()))});
      rest = rest.subspan(tasks.back().headers.size());
    }
  }
  return tasks;
}

}  // namespace

Expected<std::vector<Interface>> extract(const Request& request,
                                         const std::vector<const Abi*>& abis) {
  std::vector<HeaderSet> sets;
  std::vector<Interface> interfaces;
  std::size_t total = 0;
  for (const Abi* abi : abis) {
    auto set = find_headers(request, *abi);
    if (!set) return set.takeError();
    total += set->headers.size();
    interfaces.push_back({.abi = abi, .unchecked = set->unchecked});
    sets.push_back(std::move(*set));
  }
  const unsigned jobs = llvm::hardware_concurrency(request.jobs).compute_thread_count();
  const std::vector<Task> tasks = split(sets, jobs);

  std::mutex mutex;
  std::size_t done = 0;
  std::vector<std::string> refusals(tasks.size());
  BatchOptions options{.isolated = request.isolated};
  if (request.progress) {
    options.on_header_done = [&] {
      const std::lock_guard lock(mutex);
      request.progress(++done, total);
    };
  }
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    Guard guard;
    for (std::size_t index; (index = next++) < tasks.size();) {
      const Task& task = tasks[index];
      auto part = read_batch(sets[task.abi_index], task.headers, options, guard);
      if (!part) {
        refusals[index] = toString(part.takeError());
        continue;
      }
      const std::lock_guard lock(mutex);
      Interface& interface = interfaces[task.abi_index];
      std::ranges::move(part->units, std::back_inserter(interface.units));
      llvm::append_range(interface.unchecked, part->unchecked);
    }
  };
  std::vector<llvm::thread> threads;
  while (threads.size() < std::min<std::size_t>(jobs, tasks.size())) {
    threads.emplace_back(std::optional(stack_bytes), work);
  }
  for (llvm::thread& thread : threads) thread.join();
  if (request.progress) request.progress(total, total);

  for (const std::string& refusal : refusals) {
    if (!refusal.empty()) return fail("{0}", refusal);
  }
  for (Interface& interface : interfaces) {
    std::ranges::sort(interface.units, {}, &Unit::header);
    std::ranges::sort(interface.unchecked);
  }
  return interfaces;
}

}  // namespace abiparity
