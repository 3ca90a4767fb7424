// Reads the call that precedes a return address, in x86 or Arm code, to check what a stack claims.
#pragma once

#include "elf_file.hpp"

namespace pmu64 {

/// Whether `address` can be a return address. `is_thumb` counts only on 32-bit Arm.
bool follows_call(const ElfFile& file, std::uint64_t address, bool is_thumb);

/// The function that is called just before `address`, if the instruction names it.
std::optional<std::uint64_t> direct_callee(const ElfFile& file, std::uint64_t address);

}  // namespace pmu64
