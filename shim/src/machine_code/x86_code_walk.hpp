// Finds a frame's rule in x86 code itself, by running its instructions on symbolic values until one
// path returns. Hand-written assembly, as in GMP and OpenSSL, has no unwind table.
#pragma once

#include "elf_file.hpp"

namespace pmu64 {

/// `function` is empty if it is not known. If it is, the way from its entry serves where none
/// returns.
std::optional<FrameRule> walk_x86_code(const ElfFile& file, std::uint64_t address, bool after_call,
                                       AddressRange function);

}  // namespace pmu64
