#include "machine_state.hpp"

#include <utility>

namespace pmu64 {
namespace {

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
