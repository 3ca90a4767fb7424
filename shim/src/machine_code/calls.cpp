#include "calls.hpp"

#include <elf.h>

#include "arm_code_walk.hpp"
#include "arm_exidx.hpp"
#include "x86_instruction.hpp"

namespace pmu64 {

bool follows_call(const ElfFile& file, std::uint64_t address, bool is_thumb) {
  const std::uint16_t machine = file.header().machine;
  const Isa isa = machine == EM_AARCH64 ? Isa::a64 : is_thumb ? Isa::t32 : Isa::a32;
  for (std::uint32_t size = 2; size <= 7; ++size) {
    const Bytes code = file.bytes_at(address - size);
    if (machine == EM_386 || machine == EM_X86_64) {
      const auto before = decode_x86(code, machine == EM_X86_64);
      if (before && before->size == size && before->kind == X86Instruction::Kind::call) return true;
    } else if (const auto before =
                   decode_arm(code, static_cast<std::uint32_t>(address - size), isa);
               before && before->size == size) {
      // Before Armv5, a call through a register was "mov lr, pc" and a jump.
      if (before->kind == ArmInstruction::Kind::call ||
          (isa == Isa::a32 && before->target == arm::pc))
        return true;
    }
  }
  return false;
}

std::optional<std::uint64_t> direct_callee(const ElfFile& file, std::uint64_t address) {
  const Bytes code = file.bytes_at(address - 5);
  if (code.size() < 5) return std::nullopt;
  const auto word = load<std::uint32_t>(&code[1], std::endian::little);
  if (file.header().machine == EM_ARM) {
    const auto callee = callee_of(word, static_cast<std::uint32_t>(address - 4),
                                  looks_like_thumb(file, address) ? Isa::t32 : Isa::a32);
    return callee ? std::optional(*callee & ~1U) : std::nullopt;
  }
  if (file.header().machine == EM_AARCH64) {
    if (word >> 26 != 0x25) return std::nullopt;
    return address - 4 + (static_cast<std::int32_t>(word << 6) >> 4);
  }
  if (code[0] != std::byte{0xe8}) return std::nullopt;
  return address + static_cast<std::int32_t>(word);
}

}  // namespace pmu64
