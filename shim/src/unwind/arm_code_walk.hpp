// Finds a frame's rule in 32-bit Arm code itself. C is built there without any unwind table unless
// it has -g, and .ARM.exidx is wrong inside prologues and epilogues, where many samples fall.
// Both walks run the instructions on symbolic values, down every branch, until one path answers.
#pragma once

#include "elf_file.hpp"

namespace pmu64 {

struct ArmPlace {
  std::uint32_t address = 0;
  bool is_thumb = false;
  /// The function around it, if its symbol is known; else both 0.
  std::uint32_t function_start = 0;
  std::uint32_t function_end = 0;
};

/// Follows the code from `place` to where it returns. `after_call` means that lr has been lost.
std::optional<FrameRule> walk_to_return(const ElfFile& file, const ArmPlace& place,
                                        bool after_call);

/// Follows the code from the function's start to `place`, which serves also if it never returns.
std::optional<FrameRule> walk_from_entry(const ElfFile& file, const ArmPlace& place);

/// Judges by the code around `address`, for where no symbol says.
bool looks_like_thumb(const ElfFile& file, std::uint64_t address);

}  // namespace pmu64
