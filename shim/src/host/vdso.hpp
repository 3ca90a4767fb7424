// Copies the vDSO, the small library that the kernel maps into every process and that no file
// holds. Naming and unwinding need it: clocks, i386's system calls and signal returns run there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace pmu64 {

/// Whether a process whose vDSO starts at `address` is a 64-bit one.
inline bool is_64_bit_vdso(std::uint64_t address) { return address >> 32 != 0; }

/// The name under which a recording holds it.
inline std::string vdso_attachment(bool is_64_bit) { return is_64_bit ? "[vdso64]" : "[vdso32]"; }

/// What the running kernel gives to programs of that word size. Empty if it cannot be had.
std::vector<std::byte> copy_vdso(bool is_64_bit);

}  // namespace pmu64
