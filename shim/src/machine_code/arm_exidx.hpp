// Reads .ARM.exidx, the tables that 32-bit Arm has in place of .eh_frame. They describe a function
// only between its prologue and its epilogue, so they are right for a caller but not for any
// sample. No Debian library reads them from an x86 program, or for a stack that is not its own
// process's.
#pragma once

#include "elf_file.hpp"

namespace pmu64 {

namespace arm {
inline constexpr std::uint32_t sp = 13;
inline constexpr std::uint32_t lr = 14;
inline constexpr std::uint32_t pc = 15;
}  // namespace arm

/// Nothing if the table has no entry for `address`, or one that says "cannot unwind".
std::optional<FrameRule> exidx_rule(const ElfFile& file, std::uint64_t address);

/// Where its entries begin. The linker merges neighbours that are alike, so some are missing.
std::vector<std::uint32_t> exidx_starts(const ElfFile& file);

}  // namespace pmu64
