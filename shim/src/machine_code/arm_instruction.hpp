// Decodes as much of an A32, T32 or A64 instruction as following a stack frame takes: what it does
// to the stack pointer, to saved registers and to the flow of control. arm_code_walk.cpp runs the
// result.
#pragma once

#include <optional>
#include <vector>

#include "pmu64/bytes.hpp"
#include "pmu64/trace.hpp"

namespace pmu64 {

/// Registers have A32's numbers. Of A64's, sp, x29 and x30 take those of sp, r11 and lr, and all
/// others that of r0.
struct ArmInstruction {
  static constexpr std::uint32_t always = 14;

  enum class Kind : std::uint8_t {
    other,
    assign,     ///< `target` = `base` + `offset`.
    overwrite,  ///< `target` gets a value that is not followed.
    load,       ///< `registers` are moved from or to the words from `base` + `offset` up,
    store,      ///< and then `base` changes by `write_back`.
    call,
    jump,     ///< To one of `destinations`.
    branch,   ///< To one of `destinations`, or on to the next instruction.
    if_then,  ///< T32's IT, whose low byte is `offset`.
    compare,  ///< `target` with the small constant `offset`.
    table,    ///< A jump to the one of `destinations` that register `base` numbers. There may be
              ///< fewer.
    trap,
  };

  Kind kind = Kind::other;
  std::uint32_t target = 0;
  std::uint32_t base = 0;
  std::int32_t offset = 0;
  std::int32_t write_back = 0;
  std::vector<std::uint32_t> registers;
  std::vector<std::uint32_t> destinations;
  std::uint32_t condition = always;
  std::uint32_t size = 4;
  std::int32_t register_size = 4;
  /// The constants among the code that it reads.
  std::uint32_t literal = 0;
  std::uint32_t literal_size = 0;
};

/// `code` starts at `address`. Nothing if it is too short. Instructions are little-endian.
std::optional<ArmInstruction> decode_arm(Bytes code, std::uint32_t address, Isa isa);

/// Where the four bytes `word` call, if they are A32's or T32's BL or BLX. Bit 0 is set for T32.
std::optional<std::uint32_t> callee_of(std::uint32_t word, std::uint32_t address, Isa isa);

}  // namespace pmu64
