// Follows the processes of a recording while it is made. It unwinds their samples, notes which
// addresses those hold, and in the end packs the names of these for the recording to keep.
#pragma once

#include "namer.hpp"
#include "outer_stacks.hpp"
#include "pmu64/perf_data_writer.hpp"

namespace pmu64 {

/// A thread's user frames, innermost first.
struct UserStack {
  std::vector<UnwoundFrame> frames;
  StackEnd end = StackEnd::complete;
  /// What may follow them, if they end with the kernel's copy.
  OuterStacks::Completion completion;
};

class LivePrograms {
 public:
  LivePrograms(RecordingInfo info, bool keeps_names);
  LivePrograms(const LivePrograms&) = delete;

  /// Says where a mapped file is, before its mapping is followed.
  void locate(const MappingRecord& mapping, const LocalFile& file);
  void add_thread(wire::ThreadIds thread) { tasks_.rename(thread, {}); }
  void follow(const MappingRecord& mapping, CpuMode mode);
  /// Takes the records other than samples, in time order.
  void follow(Record record, const Decoder& decoder);

  /// With `completes`, by the rules of OuterStacks::complete().
  void unwind(const Sample& sample, bool completes, std::uint64_t drain, std::uint32_t copy_size,
              UserStack& stack);
  /// For a thread that is off the CPU now. `sample` is the one of its leaving, if there was one.
  std::optional<UserStack> unwind_sleeper(wire::ThreadIds thread,
                                          const std::optional<Sample>& sample);
  OuterStacks& outer_stacks() { return outer_stacks_; }

  /// `stack` is the sample's own, if it was unwound.
  void note_addresses(const Sample& sample, const UserStack* stack);
  /// With `with_rules`, also what is needed to unwind the samples again. With `is_last`, it closes
  /// each program when it is done, to save memory.
  void keep_names(PerfDataWriter& writer, bool with_rules, bool is_last,
                  std::vector<std::string>& warnings);

 private:
  struct Noted {
    const CodeObject* object;
    std::uint64_t offset;
  };

  void note(std::uint32_t pid, CpuMode mode, std::uint64_t address);
  std::vector<std::byte> pack(CodeObject& object, bool with_rules,
                              std::vector<std::string>& warnings);

  const RecordingInfo info_;
  const ProfileOptions options_{.demangle = false};
  bool keeps_names_;
  TaskTable tasks_;
  ObjectStore objects_;
  Unwinder unwinder_;
  OuterStacks outer_stacks_;
  StackWalk walk_;
  std::vector<Noted> recent_{4096};  // By a hash of the offset.
};

}  // namespace pmu64
