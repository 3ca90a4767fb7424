// Measures how long threads are off the CPU, without BPF. The kernel samples a thread as it leaves
// and reports when it is back; that sample is then passed on with the time between as its period.
// Where there is no such sample, since the thread slept before the recording began or the user may
// not sample the kernel, one is made up, and its stack is read while the thread sleeps.
#pragma once

#include <functional>
#include <map>

#include "live_programs.hpp"
#include "pmu64/target.hpp"
#include "record_queue.hpp"

namespace pmu64 {

class OffCpu {
 public:
  /// `stack` is null if the sample is to be unwound as any other.
  using Sink = std::function<void(Record sample, const UserStack* stack)>;

  /// The events' times must be those of CLOCK_MONOTONIC. `id` is one of offcpu-time's.
  OffCpu(const Decoder& decoder, std::uint64_t id, Sink sink)
      : decoder_(decoder), id_(id), sink_(std::move(sink)) {}

  /// Those that sleep already.
  void add_sleepers(const Target& target);
  /// A sample of offcpu-time.
  void add(const Sample& sample);
  void add_switch(const SwitchRecord& change, const SampleId& who);
  /// Unwinds the threads that have left since the last call and are still away.
  void unwind_sleepers(LivePrograms& programs);
  /// Ends every wait now.
  void finish();

 private:
  struct Wait {
    wire::ThreadIds thread;
    std::uint64_t since = 0;
    std::uint32_t cpu = 0;
    OwnedRecord sample;
    bool awaits_switch = false;  // The sample comes just before the record of the same switch.
    std::optional<UserStack> stack;
    std::uint64_t stack_time = 0;  // When `stack` had been read, or failed to be.
  };

  void end(Wait& wait, std::uint64_t time);
  OwnedRecord made_up_sample(const Wait& wait) const;

  const Decoder& decoder_;
  std::uint64_t id_;
  Sink sink_;
  std::map<std::uint32_t, Wait> waits_;  // By thread.
};

}  // namespace pmu64
