// The encodings are those of Intel's Software Developer's Manual, volume 2, chapter 2 and appendix
// A.
#include "x86_instruction.hpp"

#include <string_view>

namespace pmu64 {
namespace {

using Effect = X86Instruction::Kind;

// What follows each opcode. '.': nothing. 'm': a ModRM byte. 'b', 'w', 'z': a constant of one byte,
// two, or the operand's size. 'B', 'Z': ModRM and such a constant. 'a': an address. 'p': the opcode
// is a prefix.
constexpr std::string_view one_byte_forms =
    "mmmmbz..mmmmbz..mmmmbz..mmmmbz..mmmmbzp.mmmmbzp.mmmmbzp.mmmmbzp."
    "..................................mmppppzZbB....bbbbbbbbbbbbbbbb"
    "BZBBmmmmmmmmmmmm................aaaa....bz......bbbbbbbbzzzzzzzz"
    "BBw.mmBZ..w..b..mmmmbb..mmmmmmmmbbbbbbbbzz.b....p.pp..mm......mm";
constexpr std::string_view two_byte_forms =
    "mmmm.........m.Bmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmm................"
    "mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmBBBBmmm.mmmmmmmm"
    "zzzzzzzzzzzzzzzzmmmmmmmmmmmmmmmm...mBm.....mBmmmmmmmmmmmmmBmmmmm"
    "mmBmBBBm........mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmm";
static_assert(one_byte_forms.size() == 256 && two_byte_forms.size() == 256);

class X86Reader {
 public:
  X86Reader(Bytes code, bool is_64_bit) : code_(code), is_64_bit_(is_64_bit) {}

  std::optional<X86Instruction> decode() {
    read_opcode();
    const char form = map_ == 0   ? one_byte_forms[opcode_]
                      : map_ == 1 ? two_byte_forms[opcode_]
                      : map_ == 3 ? 'B'
                                  : 'm';
    if (form == 'm' || form == 'B' || form == 'Z') read_modrm();
    // Of the instructions that share these opcodes, only TEST has a constant.
    const bool is_test = map_ == 0 && opcode_ >> 1 == 0x7b && field_ % 8 < 2;
    if (form == 'b' || form == 'B' || (is_test && opcode_ == 0xf6)) {
      constant_ = number(1);
    } else if (form == 'z' || form == 'Z' || is_test) {
      constant_ = number(has_short_operand_ && !is_wide() ? 2 : 4);
      if (map_ == 0 && opcode_ >> 3 == 0x17 && is_wide()) at_ += 4;
    } else if (form == 'w' || form == 'a') {
      at_ += form == 'w' ? 2 : is_64_bit_ ? 8 : 4;
    }
    if (at_ > code_.size()) return std::nullopt;
    X86Instruction instruction = map_ == 0 ? one_byte_effect() : X86Instruction{};
    if (map_ == 1 && opcode_ >> 4 == 8) instruction = {.kind = Effect::branch, .offset = constant_};
    if (map_ == 1 && opcode_ == 0x0b) instruction = {Effect::stops};
    instruction.size = at_;
    return instruction;
  }

 private:
  std::uint8_t peek() const {
    return at_ < code_.size() ? std::to_integer<std::uint8_t>(code_[at_]) : 0;
  }
  std::uint8_t next() {
    const std::uint8_t byte = peek();
    ++at_;
    return byte;
  }
  std::int32_t number(int size) {
    std::uint32_t value = 0;
    for (int index = 0; index < size; ++index) value |= std::uint32_t{next()} << 8 * index;
    return static_cast<std::int32_t>(value << (32 - 8 * size)) >> (32 - 8 * size);
  }
  bool is_wide() const { return (rex_ & 8) != 0; }

  void read_opcode() {
    while (at_ < 14 && one_byte_forms[peek()] == 'p') has_short_operand_ |= next() == 0x66;
    if (is_64_bit_ && peek() >> 4 == 4) rex_ = next();
    opcode_ = next();
    const bool is_vector =
        (opcode_ == 0xc4 || opcode_ == 0xc5 || opcode_ == 0x62) && (is_64_bit_ || peek() >= 0xc0);
    if (is_vector) {
      map_ = opcode_ == 0xc5 ? 1 : peek() & 7;
      at_ += opcode_ == 0xc5 ? 1 : opcode_ == 0xc4 ? 2 : 3;
    } else if (opcode_ == 0x0f) {
      map_ = peek() == 0x38 ? 2 : peek() == 0x3a ? 3 : 1;
      if (map_ > 1) ++at_;
    }
    if (is_vector || map_ != 0) opcode_ = next();
  }

  void read_modrm() {
    const std::uint8_t modrm = next();
    const int mode = modrm >> 6;
    field_ = (modrm >> 3 & 7) | (rex_ & 4) << 1;
    is_register_ = mode == 3;
    std::uint8_t base = modrm & 7;
    bool has_index = false;
    if (!is_register_ && base == 4) {
      const std::uint8_t sib = next();
      has_index = (sib >> 3 & 7) != 4 || (rex_ & 2) != 0;
      base = sib & 7;
    }
    const bool is_absolute = mode == 0 && base == 5;
    if (mode == 1 || mode == 2 || is_absolute) displacement_ = number(mode == 1 ? 1 : 4);
    operand_ = is_absolute || has_index ? X86Instruction::none : base | (rex_ & 1) << 3;
  }

  X86Instruction one_byte_effect() const {
    constexpr std::uint8_t sp = X86Instruction::sp;
    const auto in_opcode = static_cast<std::uint8_t>((opcode_ & 7) | (rex_ & 1) << 3);
    if (opcode_ >> 4 == 5) return {opcode_ < 0x58 ? Effect::push : Effect::pop, in_opcode};
    if (opcode_ >> 4 == 7 || opcode_ >> 2 == 0x38)
      return {.kind = Effect::branch, .offset = constant_};
    switch (opcode_) {
      case 0x60:  // PUSHA and POPA.
      case 0x61:
        return {Effect::assign, sp, sp, opcode_ == 0x60 ? -32 : 32};
      case 0x68:
      case 0x6a:
      case 0x9c:
        return {Effect::push};
      case 0x8f:
      case 0x9d:
        return {Effect::pop};
      case 0xc2:
      case 0xc3:
        return {Effect::returns};
      case 0xc9:
        return {Effect::leave};
      case 0xe8:
        // A call of the next instruction is how i386 code gets its own address.
        return {constant_ == 0 ? Effect::push : Effect::call};
      case 0xe9:
      case 0xeb:
        return {.kind = Effect::jump, .offset = constant_};
      case 0xc8:
      case 0xcc:
      case 0xf4:
        return {Effect::stops};
      case 0xff:
        if (field_ % 8 == 6) return {Effect::push};
        return {field_ % 8 < 2 ? Effect::other : field_ % 8 < 4 ? Effect::call : Effect::stops};
      default:
        return is_wide() == is_64_bit_ && !has_short_operand_ ? whole_register_effect()
                                                              : X86Instruction{};
    }
  }

  X86Instruction whole_register_effect() const {
    if (opcode_ == 0x8d) return {Effect::assign, field_, operand_, displacement_};
    if (opcode_ == 0x8b)
      return {is_register_ ? Effect::assign : Effect::load, field_, operand_, displacement_};
    if (opcode_ == 0x89) {
      return is_register_ ? X86Instruction{Effect::assign, operand_, field_}
                          : X86Instruction{Effect::store, field_, operand_, displacement_};
    }
    if ((opcode_ == 0x81 || opcode_ == 0x83) && is_register_ && field_ % 8 != 7) {
      if (field_ % 8 != 0 && field_ % 8 != 5) return {Effect::assign, operand_};
      const auto amount = static_cast<std::uint32_t>(constant_);
      return {Effect::assign, operand_, operand_,
              static_cast<std::int32_t>(field_ % 8 == 0 ? amount : 0 - amount)};
    }
    // ADD to XOR, of two operands.
    if (opcode_ < 0x38 && opcode_ % 8 == 1 && is_register_) return {Effect::assign, operand_};
    if (opcode_ < 0x38 && opcode_ % 8 == 3) return {Effect::assign, field_};
    return {};
  }

  Bytes code_;
  bool is_64_bit_;
  std::uint32_t at_ = 0;
  bool has_short_operand_ = false;
  std::uint8_t rex_ = 0;
  int map_ = 0;
  std::uint8_t opcode_ = 0;
  std::uint8_t field_ = 0;    // ModRM's register, or more of the opcode.
  std::uint8_t operand_ = 0;  // Its other register, or the base of its address.
  bool is_register_ = false;
  std::int32_t displacement_ = 0;
  std::int32_t constant_ = 0;
};

}  // namespace

std::optional<X86Instruction> decode_x86(Bytes code, bool is_64_bit) {
  return X86Reader(code, is_64_bit).decode();
}

}  // namespace pmu64
