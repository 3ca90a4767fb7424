// The encodings are those of the Armv7-A Architecture Reference Manual, chapters A5 and A6, and of
// Armv8-A's, chapter C4.
#include "arm_instruction.hpp"

#include "arm_exidx.hpp"

namespace pmu64 {
namespace {

using Does = ArmInstruction::Kind;

constexpr std::uint32_t bits(std::uint32_t word, int first, int count = 1) {
  return word >> first & ((1U << count) - 1);
}

constexpr std::uint32_t sign_extended(std::uint32_t value, int width) {
  return static_cast<std::int32_t>(value << (32 - width)) >> (32 - width);
}

constexpr std::int32_t with_sign(bool up, std::uint32_t amount) {
  return static_cast<std::int32_t>(up ? amount : 0 - amount);
}

ArmInstruction assigns(std::uint32_t target, std::uint32_t base, std::int32_t offset = 0) {
  return {Does::assign, target, base, offset};
}
ArmInstruction overwrites(std::uint32_t target) { return {Does::overwrite, target}; }
ArmInstruction goes_to(Does kind, std::uint32_t destination) {
  return {.kind = kind, .destinations = {destination}};
}

// LDR, STR, LDRD and STRD. The offset applies before the access, or else after it.
ArmInstruction moves(bool loads, std::vector<std::uint32_t> registers, std::uint32_t base,
                     std::int32_t offset, bool before = true, bool writes_back = false) {
  return {loads ? Does::load : Does::store,
          0,
          base,
          before ? offset : 0,
          writes_back || !before ? offset : 0,
          std::move(registers)};
}

// LDM and STM, which PUSH and POP are.
ArmInstruction moves_many(bool loads, std::uint32_t mask, std::uint32_t base, bool up, bool before,
                          bool writes_back) {
  const std::int32_t size = 4 * std::popcount(mask);
  const std::int32_t lowest = up ? (before ? 4 : 0) : (before ? -size : 4 - size);
  ArmInstruction many{loads ? Does::load : Does::store, 0, base, lowest,
                      writes_back ? (up ? size : -size) : 0};
  for (; mask != 0; mask &= mask - 1) many.registers.push_back(std::countr_zero(mask));
  return many;
}

// VPUSH and VPOP, which both instruction sets encode alike.
std::optional<ArmInstruction> floating_push_or_pop(std::uint32_t word) {
  const std::uint32_t fixed = word & 0x0fbf'0e00;
  if (fixed != 0x0d2d'0a00 && fixed != 0x0cbd'0a00) return std::nullopt;
  return assigns(arm::sp, arm::sp, with_sign(fixed == 0x0cbd'0a00, bits(word, 0, 8) * 4));
}

ArmInstruction decode_a32(std::uint32_t word, std::uint32_t address) {
  const std::uint32_t base = bits(word, 16, 4);
  const std::uint32_t target = bits(word, 12, 4);
  const std::uint32_t group = bits(word, 25, 3);
  const bool before = bits(word, 24) != 0;
  const bool up = bits(word, 23) != 0;
  const bool writes_back = bits(word, 21) != 0;
  const bool loads = bits(word, 20) != 0;
  if (group == 5 && (before || word >> 28 == 15)) return {Does::call};
  if (word >> 28 == 15) return {};
  if (group == 5)
    return goes_to(Does::jump, address + 8 + sign_extended(bits(word, 0, 24) << 2, 26));
  if (group == 4) return moves_many(loads, bits(word, 0, 16), base, up, before, writes_back);
  if (const auto floating = floating_push_or_pop(word)) return *floating;
  if ((word & 0x0fff'fff0) == 0x012f'ff10) return assigns(arm::pc, bits(word, 0, 4));
  if ((word & 0x0fff'fff0) == 0x012f'ff30) return {Does::call};
  if ((word & 0x0ff0'00f0) == 0x07f0'00f0) return {Does::trap};
  if (group == 2 && bits(word, 22) == 0)
    return moves(loads, {target}, base, with_sign(up, bits(word, 0, 12)), before, writes_back);
  if (group == 3 && bits(word, 4) == 0 && loads && target == arm::pc) return overwrites(arm::pc);
  if ((word & 0x0e50'00d0) == 0x0040'00d0 && target % 2 == 0) {
    return moves(bits(word, 5) == 0, {target, target + 1}, base,
                 with_sign(up, bits(word, 8, 4) << 4 | bits(word, 0, 4)), before, writes_back);
  }
  const std::uint32_t operation = bits(word, 21, 4);
  const bool only_compares = operation >= 8 && operation <= 11;
  if (group > 1 || only_compares || (group == 0 && (word & 0x90) == 0x90)) return {};
  if (group == 1 && (operation == 2 || operation == 4)) {
    return assigns(target, base,
                   with_sign(operation == 4,
                             std::rotr(bits(word, 0, 8), static_cast<int>(bits(word, 8, 4) * 2))));
  }
  return (word & 0x0fef'0ff0) == 0x01a0'0000 ? assigns(target, bits(word, 0, 4))
                                             : overwrites(target);
}

ArmInstruction decode_narrow(std::uint32_t half, std::uint32_t address) {
  const std::uint32_t any_register = bits(half, 7) << 3 | bits(half, 0, 3);
  const std::uint32_t low_register = bits(half, 8, 3);
  const std::uint32_t byte = bits(half, 0, 8);
  if ((half & 0xfe00) == 0xb400)
    return moves_many(false, byte | bits(half, 8) << arm::lr, arm::sp, false, true, true);
  if ((half & 0xfe00) == 0xbc00)
    return moves_many(true, byte | bits(half, 8) << arm::pc, arm::sp, true, false, true);
  if ((half & 0xff00) == 0xb000)
    return assigns(arm::sp, arm::sp, with_sign(bits(half, 7) == 0, bits(half, 0, 7) * 4));
  if ((half & 0xf800) == 0xa800) return assigns(low_register, arm::sp, with_sign(true, byte * 4));
  if ((half & 0xf800) == 0x2800) return {Does::compare, low_register, 0, with_sign(true, byte)};
  if ((half & 0xf800) == 0x4800)
    return {.literal = ((address + 4) & ~3U) + byte * 4, .literal_size = 4};
  if ((half & 0xf000) == 0x9000)
    return moves(bits(half, 11) != 0, {low_register}, arm::sp, with_sign(true, byte * 4));
  if ((half & 0xf000) == 0x3000)
    return assigns(low_register, low_register, with_sign(bits(half, 11) == 0, byte));
  if ((half & 0xfc00) == 0x1c00)
    return assigns(bits(half, 0, 3), bits(half, 3, 3),
                   with_sign(bits(half, 9) == 0, bits(half, 6, 3)));
  if ((half & 0xff00) == 0x4600) return assigns(any_register, bits(half, 3, 4));
  if ((half & 0xff00) == 0x4400) return overwrites(any_register);
  if ((half & 0xff80) == 0x4700) return assigns(arm::pc, bits(half, 3, 4));
  if ((half & 0xff80) == 0x4780) return {Does::call};
  if ((half & 0xf500) == 0xb100)
    return goes_to(Does::branch, address + 4 + (bits(half, 9) << 6 | bits(half, 3, 5) << 1));
  if ((half & 0xff00) == 0xbf00 && bits(half, 0, 4) != 0)
    return {.kind = Does::if_then, .offset = with_sign(true, byte)};
  if ((half & 0xff00) == 0xde00) return {Does::trap};
  if ((half & 0xf000) == 0xd000 && bits(half, 8, 4) < 14)
    return goes_to(Does::branch, address + 4 + sign_extended(byte << 1, 9));
  if ((half & 0xf800) == 0xe000)
    return goes_to(Does::jump, address + 4 + sign_extended(bits(half, 0, 11) << 1, 12));
  return {};
}

std::uint32_t long_branch_distance(std::uint32_t word) {
  const std::uint32_t sign = bits(word, 26);
  const std::uint32_t high =
      sign << 2 | (bits(word, 13) ^ sign ^ 1) << 1 | (bits(word, 11) ^ sign ^ 1);
  return sign_extended(high << 22 | bits(word, 16, 10) << 12 | bits(word, 0, 11) << 1, 25);
}

ArmInstruction decode_wide_branch(std::uint32_t word, std::uint32_t address) {
  const std::uint32_t sign = bits(word, 26);
  const std::uint32_t low = bits(word, 0, 11) << 1;
  if (bits(word, 14) != 0) return {Does::call};
  if (bits(word, 12) != 0) return goes_to(Does::jump, address + 4 + long_branch_distance(word));
  if ((word & 0xfff0'f000) == 0xf7f0'a000) return {Does::trap};
  if (bits(word, 22, 4) >= 14) return {};
  const std::uint32_t high = sign << 2 | bits(word, 11) << 1 | bits(word, 13);
  return goes_to(Does::branch,
                 address + 4 + sign_extended(high << 18 | bits(word, 16, 6) << 12 | low, 21));
}

// TBB and TBH. The table has no stated length, but ends at the latest where one of its cases
// begins.
ArmInstruction decode_table_branch(Bytes table, std::uint32_t table_address, std::size_t entry_size,
                                   std::uint32_t index) {
  ArmInstruction jump{.kind = Does::table, .base = index};
  std::size_t end = std::min<std::size_t>(table.size(), entry_size * 4096);
  for (std::size_t at = 0; at + entry_size <= end; at += entry_size) {
    const std::uint32_t distance =
        2 * (entry_size == 1 ? std::to_integer<std::uint32_t>(table[at])
                             : load<std::uint16_t>(&table[at], std::endian::little));
    if (distance <= at) break;  // Padding.
    end = std::min<std::size_t>(end, distance);
    jump.destinations.push_back(table_address + distance);
    jump.literal_size += entry_size;
  }
  jump.literal = table_address;
  return jump;
}

// A constant whose byte is repeated is never the size of a frame, so only the others are decoded.
ArmInstruction decode_wide_arithmetic(std::uint32_t word) {
  const std::uint32_t target = bits(word, 8, 4);
  const std::uint32_t base = bits(word, 16, 4);
  const std::uint32_t packed = bits(word, 26) << 11 | bits(word, 12, 3) << 8 | bits(word, 0, 8);
  const std::uint32_t operation = bits(word, 20, 6);
  const std::uint32_t constant =
      packed < 0x100 ? packed : std::rotr(0x80 | bits(packed, 0, 7), static_cast<int>(packed >> 7));
  if (target == arm::pc)
    return operation == 0x1b ? ArmInstruction{Does::compare, base, 0, with_sign(true, constant)}
                             : ArmInstruction{};
  if (operation == 0x20 || operation == 0x2a)
    return assigns(target, base, with_sign(operation == 0x20, packed));
  const bool adds = operation >> 1 == 0x08;
  if ((!adds && operation >> 1 != 0x0d) || (packed >= 0x100 && packed < 0x400))
    return overwrites(target);
  return assigns(target, base, with_sign(adds, constant));
}

ArmInstruction decode_wide(std::uint32_t word, std::uint32_t address, Bytes following) {
  const std::uint32_t base = bits(word, 16, 4);
  const std::uint32_t first = bits(word, 12, 4);
  const bool loads = bits(word, 20) != 0;
  const bool before = bits(word, 24) != 0;
  const bool up = bits(word, 23) != 0;
  const bool writes_back = bits(word, 21) != 0;
  if ((word & 0xffff'ffe0) == 0xe8df'f000)
    return decode_table_branch(following, address + 4, 1 + bits(word, 4), bits(word, 0, 4));
  if ((word & 0xfe40'0000) == 0xe800'0000)
    return moves_many(loads, bits(word, 0, 16), base, up, before, writes_back);
  if ((word & 0xfe40'0000) == 0xe840'0000 && (before || writes_back)) {
    return moves(loads, {first, bits(word, 8, 4)}, base, with_sign(up, bits(word, 0, 8) * 4),
                 before, writes_back);
  }
  if ((word & 0xffe0'0000) == 0xf8c0'0000)
    return moves(loads, {first}, base, with_sign(true, bits(word, 0, 12)));
  if ((word & 0xffe0'0800) == 0xf840'0800) {
    return moves(loads, {first}, base, with_sign(bits(word, 9) != 0, bits(word, 0, 8)),
                 bits(word, 10) != 0, bits(word, 8) != 0);
  }
  if ((word & 0xfff0'f000) == 0xf850'f000) return overwrites(arm::pc);
  if (const auto floating = floating_push_or_pop(word); floating && word >> 28 == 14)
    return *floating;
  if ((word & 0xf800'8000) == 0xf000'8000) return decode_wide_branch(word, address);
  if ((word & 0xf800'8000) == 0xf000'0000) return decode_wide_arithmetic(word);
  if ((word & 0xffef'70f0) == 0xea4f'0000) return assigns(bits(word, 8, 4), bits(word, 0, 4));
  if ((word & 0xfe00'0000) == 0xea00'0000 && bits(word, 8, 4) != arm::pc)
    return overwrites(bits(word, 8, 4));
  return {};
}

ArmInstruction decode_a64(std::uint32_t word, std::uint32_t address) {
  // Number 31 is sp as a base or in a sum, but zero as a value to store.
  const auto value_at = [&](int first) {
    return bits(word, first, 5) == 29 ? 11 : bits(word, first, 5) == 30 ? arm::lr : 0;
  };
  const auto pointer_at = [&](int first) {
    return bits(word, first, 5) == 31 ? arm::sp : value_at(first);
  };
  const auto scaled = [&](int first, int width, int shift) {
    return with_sign(true, sign_extended(bits(word, first, width), width) << shift);
  };
  const std::uint32_t base = pointer_at(5);
  const bool loads = bits(word, 22) != 0;
  if ((word & 0xfc00'0000) == 0x1400'0000) return goes_to(Does::jump, address + scaled(0, 26, 2));
  if ((word & 0xfc00'0000) == 0x9400'0000 || (word & 0xfeff'0000) == 0xd63f'0000)
    return {Does::call};
  if ((word & 0xfebf'0000) == 0xd61f'0000)
    return assigns(arm::pc, bits(word, 22) != 0 && bits(word, 11) != 0 ? arm::lr : value_at(5));
  if ((word & 0xff00'0000) == 0x5400'0000 || (word & 0x7e00'0000) == 0x3400'0000)
    return goes_to(Does::branch, address + scaled(5, 19, 2));
  if ((word & 0x7e00'0000) == 0x3600'0000) return goes_to(Does::branch, address + scaled(5, 14, 2));
  if ((word & 0xffe0'001f) == 0xd420'0000 || word >> 16 == 0) return {Does::trap};
  if ((word & 0xbf80'0000) == 0x9100'0000) {
    return assigns(pointer_at(0), base,
                   with_sign(bits(word, 30) == 0, bits(word, 10, 12) << 12 * bits(word, 22)));
  }
  if ((word & 0xbfe0'0000) == 0x8b20'0000) return overwrites(pointer_at(0));
  // Pairs, and then single registers. Those of floating-point registers only move sp.
  const bool is_floating = bits(word, 26) != 0;
  if (((word & 0xfe00'0000) == 0xa800'0000 || (word & 0xfe00'0000) == 0x6c00'0000 ||
       (word & 0xfe00'0000) == 0xac00'0000) &&
      bits(word, 23, 2) != 0) {
    return moves(
        loads, is_floating ? std::vector<std::uint32_t>{} : std::vector{value_at(0), value_at(10)},
        base, scaled(15, 7, is_floating && word >> 31 != 0 ? 4 : 3), bits(word, 24) != 0,
        bits(word, 23) != 0);
  }
  if ((word & 0xfba0'0400) == 0xf800'0400) {
    return moves(loads, {is_floating ? 0 : value_at(0)}, base, scaled(12, 9, 0),
                 bits(word, 11) != 0, true);
  }
  if ((word & 0xff80'0000) == 0xf900'0000)
    return moves(loads, {value_at(0)}, base, with_sign(true, bits(word, 10, 12) * 8));
  return {};
}

// For LDR, LDRD and VLDR relative to `pc`.
ArmInstruction with_literal(ArmInstruction instruction, std::uint32_t word, std::uint32_t pc,
                            bool is_thumb) {
  const bool is_floating = (word & 0x0f3f'0e00) == 0x0d1f'0a00;
  const bool is_word =
      is_thumb ? (word & 0xff7f'0000) == 0xf85f'0000 : (word & 0x0f7f'0000) == 0x051f'0000;
  const bool is_pair = is_thumb && (word & 0xff7f'0000) == 0xe95f'0000;
  if (!is_floating && !is_word && !is_pair) return instruction;
  instruction.literal = (pc & ~3U) + with_sign(bits(word, 23) != 0,
                                               is_word ? bits(word, 0, 12) : bits(word, 0, 8) * 4);
  instruction.literal_size = is_pair || (is_floating && bits(word, 8) != 0) ? 8 : 4;
  return instruction;
}

}  // namespace

std::optional<std::uint32_t> callee_of(std::uint32_t word, std::uint32_t address, Isa isa) {
  if (isa == Isa::a32) {
    const std::uint32_t target = address + 8 + sign_extended(bits(word, 0, 24) << 2, 26);
    if (word >> 25 == 0x7d) return target + bits(word, 24) * 2 + 1;
    return word >> 24 == 0xeb ? std::optional(target) : std::nullopt;
  }
  word = std::rotl(word, 16);
  if ((word & 0xf800'c000) != 0xf000'c000) return std::nullopt;
  const std::uint32_t target = address + 4 + long_branch_distance(word);
  return bits(word, 12) != 0 ? target + 1 : target & ~3U;
}

std::optional<ArmInstruction> decode_arm(Bytes code, std::uint32_t address, Isa isa) {
  const bool is_thumb = isa == Isa::t32;
  if (code.size() < 2) return std::nullopt;
  const std::uint32_t half = load<std::uint16_t>(code.data(), std::endian::little);
  if (is_thumb && half < 0xe800) {
    ArmInstruction narrow = decode_narrow(half, address);
    narrow.size = 2;
    return narrow;
  }
  if (code.size() < 4) return std::nullopt;
  const auto word = load<std::uint32_t>(code.data(), std::endian::little);
  if (const std::uint32_t halves = std::rotl(word, 16); is_thumb)
    return with_literal(decode_wide(halves, address, code.subspan(4)), halves, address + 4, true);
  if (isa == Isa::a64) {
    ArmInstruction wide = decode_a64(word, address);
    wide.register_size = 8;
    return wide;
  }
  ArmInstruction instruction = with_literal(decode_a32(word, address), word, address + 8, false);
  instruction.condition = std::min(word >> 28, ArmInstruction::always);
  return instruction;
}

}  // namespace pmu64
