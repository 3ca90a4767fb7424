// Recovers a sample's user stack from the registers and the stack copy that the kernel recorded. It
// serves i386, x86-64, A32, T32 and AArch64 tasks, whatever this program itself is built for.
#pragma once

#include <vector>

#include "frame_rules.hpp"
#include "task_table.hpp"

namespace pmu64 {

class Unwinder {
 public:
  /// `architecture` is the recorded kernel's, as uname(2) spells it.
  Unwinder(const TaskTable& tasks, ObjectStore& objects, std::string_view architecture,
           std::endian order);

  /// Replaces `addresses` by the frames, innermost first. A caller's is that of its call.
  StackEnd unwind(const Sample& sample, std::vector<std::uint64_t>& addresses);

 private:
  const TaskTable& tasks_;
  FrameRules rules_;
  bool is_x86_;
  bool is_arm_;
  std::endian order_;
};

}  // namespace pmu64
