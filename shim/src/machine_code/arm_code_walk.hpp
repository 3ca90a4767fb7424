// Finds a frame's rule in Arm code itself. C for 32-bit Arm has no unwind table unless it is built
// with -g, .ARM.exidx is wrong inside prologues and epilogues, and arm64's vDSO has no table at
// all. The walks run the instructions on symbolic values, down every branch, until one path
// answers. Their rules number registers as ArmInstruction does.
#pragma once

#include "arm_instruction.hpp"
#include "elf_file.hpp"

namespace pmu64 {

struct ArmPlace {
  std::uint32_t address = 0;
  Isa isa = Isa::a32;
  /// The function around it, if it is known; else both 0.
  std::uint32_t function_start = 0;
  std::uint32_t function_end = 0;
};

struct WaysOut {
  std::optional<FrameRule> at_return;
  /// At a jump through a register. That is a tail call, as in the PLT, or else a switch.
  std::optional<FrameRule> at_tail_call;
};

/// Follows the code from `place` to where it returns. `after_call` means that lr has been lost.
WaysOut walk_to_return(const ElfFile& file, const ArmPlace& place, bool after_call,
                       std::size_t most_steps = 20'000);

/// What one walk from a function's entry says of all its instructions. That serves also if the
/// function never returns.
class ArmFunction {
 public:
  ArmFunction(const ElfFile& file, const ArmPlace& place);

  const ArmPlace& bounds() const { return bounds_; }
  /// Whether the walk met an instruction or a constant there.
  bool holds(std::uint32_t address) const { return index_at(address).has_value(); }
  std::optional<FrameRule> rule_at(std::uint32_t address) const;
  /// False with alloca(), which the walk may have gone round where the thread went through.
  bool has_fixed_frame() const { return has_fixed_frame_; }
  /// The frame at a switch or a computed goto, whose cases the walk cannot reach.
  const std::optional<FrameRule>& at_computed_jump() const { return at_computed_jump_; }

 private:
  static constexpr std::uint16_t is_literal = 0xffff;
  std::optional<std::uint16_t> index_at(std::uint32_t address) const;

  ArmPlace bounds_;
  std::vector<std::optional<FrameRule>> rules_;
  std::vector<std::pair<std::uint32_t, std::uint16_t>> places_;  // By address: an index in rules_.
  std::optional<FrameRule> at_computed_jump_;
  bool has_fixed_frame_ = true;
};

bool pushes_lr(const ArmInstruction& instruction);

/// Judges by the code around `address`, for where no symbol says.
bool looks_like_thumb(const ElfFile& file, std::uint64_t address);

}  // namespace pmu64
