// Finds a frame's rule in Arm code itself. C for 32-bit Arm has no unwind table unless it is built
// with -g, .ARM.exidx is wrong inside prologues and epilogues, and arm64's vDSO has no table at
// all. The walks run the instructions on symbolic values, down every branch, until one path
// answers. Their rules number registers as ArmInstruction does.
#pragma once

#include "elf_file.hpp"
#include "pmu64/trace.hpp"

namespace pmu64 {

struct ArmPlace {
  std::uint32_t address = 0;
  Isa isa = Isa::a32;
  /// The function around it, if its symbol is known; else both 0.
  std::uint32_t function_start = 0;
  std::uint32_t function_end = 0;
};

/// Follows the code from `place` to where it returns. `after_call` means that lr has been lost.
std::optional<FrameRule> walk_to_return(const ElfFile& file, const ArmPlace& place,
                                        bool after_call);

/// Follows the code from the function's start to `place`, which serves also if it never returns.
std::optional<FrameRule> walk_from_entry(const ElfFile& file, const ArmPlace& place);

/// The same without a symbol: takes the nearest earlier push of lr that leads to `place` as the
/// start.
std::optional<FrameRule> walk_from_guessed_entry(const ElfFile& file, ArmPlace place);

/// Judges by the code around `address`, for where no symbol says.
bool looks_like_thumb(const ElfFile& file, std::uint64_t address);

}  // namespace pmu64
