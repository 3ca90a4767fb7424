// Sampled registers. The kernel's architecture numbers them; each sample's ABI says what they hold.
#pragma once

#include <optional>
#include <string>

#include "pmu64/bytes.hpp"
#include "pmu64/export.hpp"

namespace pmu64 {

/// A kernel's architecture, which need not be this program's. See kernel_architecture().
enum class Architecture : std::uint8_t {
  other,
  x86_32,
  x86_64,
  arm,
  arm64,
  ppc32,
  ppc64,
  s390x,
  mips32,
  mips64,
  riscv32,
  riscv64,
  sparc64,
};

/// The sampled task's word size. One event can see both: a 32-bit shell starts a 64-bit child.
enum class RegisterAbi : std::uint8_t { none = 0, bits32 = 1, bits64 = 2 };

class PMU64_API Registers {
 public:
  Registers() = default;
  Registers(RegisterAbi abi, std::uint64_t mask, Words values)
      : values_(values), mask_(mask), abi_(abi) {}

  /// `none` if the sample has no registers, as for a kernel thread's user registers.
  RegisterAbi abi() const { return abi_; }
  std::uint64_t mask() const { return mask_; }
  /// As recorded: one for each bit of the mask, lowest first.
  Words values() const { return values_; }

  /// The register that bit `index` of the mask asked for, at the width of the sample's ABI.
  std::optional<std::uint64_t> get(std::uint32_t index) const;
  std::optional<std::uint64_t> program_counter(Architecture kernel) const;
  std::optional<std::uint64_t> stack_pointer(Architecture kernel) const;

 private:
  Words values_;
  std::uint64_t mask_ = 0;
  RegisterAbi abi_ = RegisterAbi::none;
};

/// The mask of the general registers, stack pointer and program counter; 0 if the kernel samples
/// none, as on sparc64, or is `other`.
PMU64_API std::uint64_t general_registers(Architecture kernel);

/// What a task of that ABI calls general register `index`; empty if it has no such register.
PMU64_API std::string register_name(Architecture kernel, RegisterAbi abi, std::uint32_t index);

}  // namespace pmu64
