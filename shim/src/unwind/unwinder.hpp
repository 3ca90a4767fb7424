// Recovers a sample's user stack from the registers and the stack copy that the kernel recorded. It
// serves i386, x86-64, A32, T32 and AArch64 tasks, whatever this program itself is built for.
#pragma once

#include <vector>

#include "frame_rules.hpp"
#include "machine_state.hpp"
#include "task_table.hpp"

namespace pmu64 {

/// The frame that an unwinding has come to.
struct StackWalk {
  const UnwindMachine* machine = nullptr;
  MachineState state;
  std::uint32_t pid = 0;
  std::uint64_t address = 0;
  FramePlace place;

  std::uint64_t stack_pointer() const { return state.registers[machine->stack_pointer]; }
};

struct UnwoundFrame {
  std::uint64_t address = 0;  ///< A caller's is that of its call.
  std::uint64_t stack_pointer = 0;
  bool operator==(const UnwoundFrame&) const = default;
};

class Unwinder {
 public:
  /// `architecture` is the recorded kernel's, as uname(2) spells it.
  Unwinder(const TaskTable& tasks, ObjectStore& objects, std::string_view architecture,
           std::endian order);

  /// Replaces `frames` by the sample's, innermost first. If they end with the stack's copy, `walk`
  /// is left at the last of them, for go_on().
  StackEnd unwind(std::uint32_t pid, const Registers& registers, Bytes stack, StackWalk& walk,
                  std::vector<UnwoundFrame>& frames);
  /// Adds the frames from that of `walk` outwards.
  StackEnd go_on(StackWalk& walk, std::vector<UnwoundFrame>& frames);

  const FrameRules& rules() const { return rules_; }

 private:
  const TaskTable& tasks_;
  FrameRules rules_;
  bool is_x86_;
  bool is_arm_;
  std::endian order_;
};

}  // namespace pmu64
