#include "machine_state.hpp"

#include <utility>

namespace pmu64 {
namespace {

// The operations of DWARF 5, section 7.7.1.
enum DwarfCode : std::uint8_t {
  op_deref = 0x06,
  op_const1u = 0x08,
  op_consts = 0x11,
  op_dup = 0x12,
  op_drop = 0x13,
  op_over = 0x14,
  op_swap = 0x16,
  op_and = 0x1a,
  op_minus = 0x1c,
  op_mul = 0x1e,
  op_or = 0x21,
  op_plus = 0x22,
  op_plus_uconst = 0x23,
  op_shl = 0x24,
  op_shr = 0x25,
  op_ge = 0x2a,
  op_lt = 0x2d,
  op_lit0 = 0x30,
  op_breg0 = 0x70,
  op_bregx = 0x92,
  op_call_frame_cfa = 0x9c,
};

std::optional<std::uint64_t> combine(std::uint8_t code, std::uint64_t left, std::uint64_t right) {
  switch (code) {
    case op_and:
      return left & right;
    case op_minus:
      return left - right;
    case op_mul:
      return left * right;
    case op_or:
      return left | right;
    case op_plus:
      return left + right;
    case op_shl:
      return right < 64 ? left << right : 0;
    case op_shr:
      return right < 64 ? left >> right : 0;
    case op_ge:
      return static_cast<std::int64_t>(left) >= static_cast<std::int64_t>(right);
    case op_lt:
      return static_cast<std::int64_t>(left) < static_cast<std::int64_t>(right);
    default:
      return std::nullopt;
  }
}

}  // namespace

std::optional<std::uint64_t> MachineState::evaluate(const std::vector<DwarfOperation>& expression,
                                                    std::uint64_t cfa) const {
  std::array<std::uint64_t, 16> values{};
  std::size_t depth = 0;
  const auto offset_from = [&](std::uint64_t number, std::uint64_t offset) {
    const auto base = get(number);
    return base ? std::optional(*base + offset) : std::nullopt;
  };
  for (const auto& [code, operand, second_operand] : expression) {
    std::optional<std::uint64_t> result;
    if (code >= op_lit0 && code < op_lit0 + 32) {
      result = code - op_lit0;
    } else if (code >= op_const1u && code <= op_consts) {
      result = operand;
    } else if (code >= op_breg0 && code < op_breg0 + 32) {
      result = offset_from(code - op_breg0, operand);
    } else if (code == op_bregx) {
      result = offset_from(operand, second_operand);
    } else if (code == op_call_frame_cfa) {
      result = cfa;
    } else if (depth >= 1 && code == op_drop) {
      --depth;
      continue;
    } else if (depth >= 1 && code == op_deref) {
      result = word_at(values[--depth]);
    } else if (depth >= 1 && code == op_plus_uconst) {
      result = values[--depth] + operand;
    } else if (depth >= 1 && code == op_dup) {
      result = values[depth - 1];
    } else if (depth >= 2 && code == op_over) {
      result = values[depth - 2];
    } else if (depth >= 2 && code == op_swap) {
      std::swap(values[depth - 1], values[depth - 2]);
      continue;
    } else if (depth >= 2) {
      depth -= 2;
      result = combine(code, values[depth], values[depth + 1]);
    }
    if (!result || depth == values.size()) return std::nullopt;
    values[depth++] = wrapped(*result);
  }
  return depth > 0 ? std::optional(values[depth - 1]) : std::nullopt;
}

}  // namespace pmu64
