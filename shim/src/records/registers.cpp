#include "pmu64/registers.hpp"

#include <array>

namespace pmu64 {
namespace {

struct RegisterFile {
  std::uint64_t general = 0;
  std::uint32_t program_counter = 64;
  std::uint32_t stack_pointer = 64;
};

// The registers that a task has, in its kernel's numbering.
RegisterFile register_file(Architecture kernel, RegisterAbi abi) {
  constexpr RegisterFile x86_32{0xfff, 8, 7};
  constexpr RegisterFile arm{0xffff, 15, 13};
  const bool narrow = abi == RegisterAbi::bits32;
  switch (kernel) {
    case Architecture::x86_32:
      return x86_32;
    case Architecture::x86_64:
      return narrow ? x86_32 : RegisterFile{0xff'0fff, 8, 7};
    case Architecture::arm:
      return arm;
    case Architecture::arm64:
      return narrow ? arm : RegisterFile{0x1'ffff'ffff, 32, 31};
    case Architecture::ppc32:
    case Architecture::ppc64:
      return {0x1'ffff'ffff, 32, 1};
    case Architecture::s390x:
      return {0x2'0000'ffff, 33, 15};
    case Architecture::mips32:
    case Architecture::mips64:
      return {0xf3ff'ffff, 0, 29};  // r26 and r27 are the kernel's own.
    case Architecture::riscv32:
    case Architecture::riscv64:
      return {0xffff'ffff, 0, 2};
    default:
      return {};
  }
}

}  // namespace

std::optional<std::uint64_t> Registers::get(std::uint32_t index) const {
  if (index >= 64 || ((mask_ >> index) & 1) == 0) return std::nullopt;
  const auto position =
      static_cast<std::uint32_t>(std::popcount(mask_ & ((std::uint64_t{1} << index) - 1)));
  if (position >= values_.size()) return std::nullopt;
  // A 64-bit kernel may leave its own bits in the upper half of a 32-bit task's register.
  return abi_ == RegisterAbi::bits32 ? values_[position] & 0xffff'ffff : values_[position];
}

std::optional<std::uint64_t> Registers::program_counter(Architecture kernel) const {
  return get(register_file(kernel, abi_).program_counter);
}

std::optional<std::uint64_t> Registers::stack_pointer(Architecture kernel) const {
  return get(register_file(kernel, abi_).stack_pointer);
}

std::uint64_t general_registers(Architecture kernel) {
  return register_file(kernel, RegisterAbi::bits64).general;
}

std::string register_name(Architecture kernel, RegisterAbi abi, std::uint32_t index) {
  const RegisterFile file = register_file(kernel, abi);
  if (abi == RegisterAbi::none || index >= 64 || ((file.general >> index) & 1) == 0) return {};
  const auto numbered = [](char prefix, std::uint32_t number) {
    return prefix + std::to_string(number);
  };
  const bool wide = abi == RegisterAbi::bits64;
  if (kernel == Architecture::x86_32 || kernel == Architecture::x86_64) {
    static constexpr std::array names = {"ax", "bx", "cx", "dx",    "si", "di",
                                         "bp", "sp", "ip", "flags", "cs", "ss"};
    if (index >= names.size()) return numbered('r', index - 8);
    return index >= 10 ? names[index] : (wide ? 'r' : 'e') + std::string(names[index]);
  }
  if (index == file.program_counter) return "pc";
  if (kernel == Architecture::riscv32 || kernel == Architecture::riscv64)
    return numbered('x', index);
  if (kernel != Architecture::arm && kernel != Architecture::arm64) return numbered('r', index);
  if (index == file.stack_pointer) return "sp";
  if (index == (wide ? 30 : 14)) return "lr";
  return numbered(wide ? 'x' : 'r', index);
}

}  // namespace pmu64
