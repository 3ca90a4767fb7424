// Decodes as much of an i386 or x86-64 instruction as following a stack frame takes: its length,
// and what it does to the stack, to whole registers and to the flow of control.
#pragma once

#include <optional>

#include "pmu64/bytes.hpp"

namespace pmu64 {

/// Registers have the numbers of the instructions' encoding.
struct X86Instruction {
  static constexpr std::uint8_t sp = 4;
  static constexpr std::uint8_t bp = 5;
  /// In place of a register: a constant, or a value or an address that is not followed.
  static constexpr std::uint8_t none = 16;

  enum class Kind : std::uint8_t {
    other,
    assign,  ///< `target` = `base` + `offset`.
    load,    ///< `target` = the word at `base` + `offset`.
    store,   ///< The word at `base` + `offset` = `target`.
    push,    ///< Of `target`.
    pop,
    leave,
    jump,    ///< By `offset`, from the next instruction.
    branch,  ///< That, or on.
    call,
    returns,
    stops,  ///< A trap, or a jump to where the code does not say.
  };

  Kind kind = Kind::other;
  std::uint8_t target = none;
  std::uint8_t base = none;
  std::int32_t offset = 0;
  std::uint32_t size = 0;
};

/// Nothing if `code` ends inside the instruction.
std::optional<X86Instruction> decode_x86(Bytes code, bool is_64_bit);

}  // namespace pmu64
