// Completes the stacks that reach beyond the kernel's copy, from the running thread's memory.
//
// That memory is read later than the sample was taken, and may have changed. So it is read at each
// drain, and a sample gets only the callers that the reads before and after it agree on. Two
// callers that take turns quickly can agree by chance, so a frame whose caller was ever seen to do
// that is never completed, and samples wait a while for such news. Where only the place of the call
// within its function is in doubt, the frame gets the address of that function's start.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "namer.hpp"
#include "thread_memory.hpp"
#include "unwinder.hpp"

namespace pmu64 {

class OuterStacks {
  struct CallHistory;
  struct Chain;
  struct Watch;

 public:
  /// The frames that follow a sample's own.
  class Completion {
   public:
    Completion() = default;
    bool empty() const { return !chain_; }
    /// Each at its call, and each at its function's start.
    std::span<const UnwoundFrame> frames() const;
    std::span<const UnwoundFrame> functions() const;
    /// Those of them that nothing seen so far puts in doubt.
    std::vector<UnwoundFrame> trusted_frames() const;

   private:
    friend class OuterStacks;
    std::shared_ptr<const Watch> watch_;
    std::shared_ptr<const Chain> chain_;
    std::size_t first_ = 0;
  };

  OuterStacks(const TaskTable& tasks, ObjectStore& objects, Unwinder& unwinder)
      : tasks_(tasks), namer_(objects), unwinder_(unwinder) {}

  /// Call it in each drain, after the rings were emptied and before any sample is completed.
  /// complete() reads too, so empty the rings once more before the drain ends.
  void read_stacks(std::uint64_t drain);
  /// `walk` ended with the copy of a sample that drain number `drain` found. The kernel was asked
  /// for `copy_size` bytes.
  Completion complete(wire::ThreadIds thread, const StackWalk& walk, std::uint64_t drain,
                      std::uint32_t copy_size);
  /// Goes on through the memory as it is now, which is right if the thread has not run since.
  StackEnd go_on_now(wire::ThreadIds thread, StackWalk walk, std::vector<UnwoundFrame>& frames);

  /// Whether the kernel has refused a look into some thread.
  bool was_refused() const { return was_refused_; }

 private:
  class Snapshot;

  std::shared_ptr<Watch> watch_of(wire::ThreadIds thread);
  void scout(Watch& watch, const StackWalk& walk, std::uint32_t copy_size);
  Completion follow(const std::shared_ptr<Watch>& watch, Snapshot& snapshot, const StackWalk& walk);
  std::uint64_t function_start(std::uint32_t pid, std::uint64_t address);
  bool calls_another(std::uint32_t pid, std::uint64_t call, std::uint64_t function) const;

  const TaskTable& tasks_;
  Namer namer_;
  Unwinder& unwinder_;
  // How far each place lies from its function's start, by object and file offset.
  std::map<std::pair<const CodeObject*, std::uint64_t>, std::uint64_t> function_offsets_;
  std::map<std::uint32_t, std::shared_ptr<Watch>> watches_;  // By thread.
  std::uint64_t drain_ = 0;
  std::size_t watched_pages_ = 0;
  bool was_refused_ = false;
};

}  // namespace pmu64
