#include "audit/evaluate/value.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace abiparity::audit {
namespace {

using code::Operator;
using Rest = Value::Rest;

constexpr std::size_t max_numbers = 12;
constexpr std::size_t max_origins = 8;
/// Different places in one object.
constexpr std::ptrdiff_t max_offsets = 4;
/// Stands for a valid address in comparisons: neither null nor an error code.
constexpr std::int64_t some_address = 1 << 20;

template <typename List, typename Item>
bool add_once(List& list, const Item& item) {
  if (llvm::is_contained(list, item)) return false;
  list.push_back(item);
  return true;
}

void add_origins(Value& value, const Value& other) {
  for (const Id origin : other.origins) {
    if (value.origins.size() < max_origins) add_once(value.origins, origin);
  }
}

void limit_numbers(Value& value) {
  if (value.numbers.size() <= max_numbers) return;
  // Error codes are many, and which they are seldom matters.
  const auto errors = std::ranges::remove_if(
      value.numbers, [](std::int64_t n) { return n < 0 && n != no_such_command; });
  if (!errors.empty()) value.rest = std::max(value.rest, Rest::Negative);
  value.numbers.erase(errors.begin(), errors.end());
  if (value.numbers.size() <= max_numbers) return;
  value.numbers.clear();
  value.rest = Rest::Anything;
}

void add_target(Value& value, const Target& target, bool widens) {
  const auto is_beside = [&](const Target& known) { return known.shares_object(target); };
  for (Target& known : value.targets) {
    if (!is_beside(known) || known.offset != target.offset) continue;
    known.stride = std::max(known.stride, target.stride);
    return;
  }
  const auto beside = llvm::count_if(value.targets, is_beside);
  if (beside == 0 || (!widens && beside < max_offsets)) return value.targets.push_back(target);
  Target& known = *llvm::find_if(value.targets, is_beside);
  known.stride = std::abs(known.offset - target.offset);
  known.offset = std::max(known.offset, target.offset);
}

std::optional<std::int64_t> apply(Operator operation, std::int64_t a, std::int64_t b,
                                  bool is_signed) {
  const auto left = static_cast<std::uint64_t>(a);
  const auto right = static_cast<std::uint64_t>(b);
  const bool is_less = is_signed ? a < b : left < right;
  switch (operation) {
    case Operator::Add:
      return left + right;
    case Operator::Subtract:
      return left - right;
    case Operator::Multiply:
      return left * right;
    case Operator::Divide:
    case Operator::Remainder:
      if (b <= 0) return std::nullopt;
      if (is_signed) return operation == Operator::Divide ? a / b : a % b;
      return operation == Operator::Divide ? left / right : left % right;
    case Operator::ShiftLeft:
      return left << (right & 63);
    case Operator::ShiftRight:
      return is_signed ? a >> (right & 63) : static_cast<std::int64_t>(left >> (right & 63));
    case Operator::BitAnd:
      return a & b;
    case Operator::BitOr:
      return a | b;
    case Operator::BitXor:
      return a ^ b;
    case Operator::Equal:
      return a == b;
    case Operator::NotEqual:
      return a != b;
    case Operator::Less:
      return is_less;
    case Operator::LessEqual:
      return is_less || a == b;
    case Operator::Greater:
      return !is_less && a != b;
    case Operator::GreaterEqual:
      return !is_less;
  }
  return std::nullopt;
}

/// Numbers that between them give every outcome that the value can in a comparison with `other`.
llvm::SmallVector<std::int64_t> examples_of(const Value& value, const Value& other,
                                            const code::Type& type) {
  llvm::SmallVector<std::int64_t> examples(value.numbers.begin(), value.numbers.end());
  if (!value.targets.empty()) examples.push_back(some_address);
  if (value.rest == Rest::Nothing) return examples;
  llvm::SmallVector<std::int64_t> wanted{-4095, -1, 0, 1, some_address, INT64_MIN, INT64_MAX};
  for (const std::int64_t number : other.numbers) {
    for (const std::uint64_t step : {-1, 0, 1}) {
      wanted.push_back(static_cast<std::int64_t>(static_cast<std::uint64_t>(number) + step));
    }
  }
  for (const std::int64_t number : wanted) {
    const bool fits = value.rest == Rest::Negative
                          ? number < 0 && number >= -4095
                          : value.rest == Rest::Anything || wrap(number, type) != 0;
    // Only code that is given the command can call it a stranger, and such code is followed.
    if (fits && number != no_such_command) examples.push_back(wrap(number, type));
  }
  return examples;
}

Value compare(Operator operation, const Value& left, const Value& right, const code::Type& type) {
  if (!left.targets.empty() && !right.targets.empty()) {
    const auto is_one_place = [](const Value& value) {
      return value.targets.size() == 1 && !value.targets[0].stride && value.numbers.empty() &&
             value.rest == Rest::Nothing;
    };
    if (!is_one_place(left) || !is_one_place(right) ||
        !left.targets[0].shares_object(right.targets[0])) {
      return {.numbers = {0, 1}};
    }
    return Value::of(*apply(operation, left.targets[0].offset, right.targets[0].offset, true));
  }
  Value result;
  for (const std::int64_t a : examples_of(left, right, type)) {
    for (const std::int64_t b : examples_of(right, left, type)) {
      add_once(result.numbers, *apply(operation, a, b, type.is_signed));
      if (result.numbers.size() == 2) return result;
    }
  }
  return result.numbers.empty() ? Value{.numbers = {0, 1}} : result;
}

/// Follows the command's bits through the masks and shifts that take it apart.
void track_command(Value& result, Operator operation, const Value& left, const Value& right) {
  result.command_bits = left.command_bits | right.command_bits;
  const Value& part = left.command_bits ? left : right;
  const Value& other = left.command_bits ? right : left;
  result.command_shift = part.command_shift;
  if (!result.command_bits || other.command_bits || !other.number()) return;
  const auto amount = static_cast<std::uint64_t>(*other.number());
  if (operation == Operator::BitAnd) {
    result.command_bits &= amount << part.command_shift;
  } else if (operation == Operator::ShiftRight && &part == &left) {
    result.command_shift = std::min<std::uint64_t>(part.command_shift + amount, 32);
    result.command_bits &= ~std::uint64_t{0} << result.command_shift;
  } else if (operation == Operator::ShiftLeft && amount <= part.command_shift) {
    result.command_shift -= amount;
  }
}

}  // namespace

bool Value::points_to(Target::Kind kind) const {
  return llvm::any_of(targets, [&](const Target& target) { return target.kind == kind; });
}

void Value::join(const Value& other, bool widens) {
  if (is_empty()) {
    *this = other;
    return;
  }
  const bool was_known = is_known();
  for (const std::int64_t number : other.numbers) {
    if (add_once(numbers, number) && widens && number >= 0) rest = Rest::Anything;
  }
  rest = std::max(rest, other.rest);
  limit_numbers(*this);
  for (const Target& target : other.targets) add_target(*this, target, widens);
  if (origins.empty() || (other.is_exact() && (is_computed || other.width < width))) {
    is_computed = other.is_computed;
    width = other.width;
    extension = other.extension;
  }
  add_origins(*this, other);
  if (!other.is_known())
    narrowest = was_known ? other.narrowest : std::max(narrowest, other.narrowest);
  is_cast_to_long |= other.is_cast_to_long;
  command_bits |= other.command_bits;
  command_shift = std::max(command_shift, other.command_shift);
  factor = std::max(factor, other.factor);
  if (!source) source = other.source;
  if (!constant) constant = other.constant;
  if (!loaded_from) loaded_from = other.loaded_from;
  if (!pointee) {
    std::tie(pointee, field, record, in_record) =
        std::tie(other.pointee, other.field, other.record, other.in_record);
  }
}

void Value::advance(std::int64_t bytes) {
  for (Target& target : targets) target.offset += bytes;
  in_record += bytes;
}

std::int64_t wrap(std::int64_t number, const code::Type& type) {
  if (type.kind == code::Type::Kind::Bool) return number != 0;
  if (type.size == 0 || type.size >= 8) return number;
  const unsigned bits = type.size * 8;
  return type.is_signed ? llvm::SignExtend64(number, bits)
                        : number & llvm::maskTrailingOnes<std::uint32_t>(bits);
}

Value convert(Value value, const code::Type& from, const code::Type& to) {
  if (to.kind == code::Type::Kind::Bool && from.kind != to.kind) {
    return compute(Operator::NotEqual, value, Value::of(0), from);
  }
  for (std::int64_t& number : value.numbers) number = wrap(number, to);
  if (to.size == 0) return value;
  if (to.size < from.size && to.size < value.narrowest) value.narrowest = to.size;
  if (to.size < 4)
    value.command_bits &= ((std::uint64_t{1} << (to.size * 8)) - 1) << value.command_shift;
  if (to.size <= value.width) {
    value.width = to.size;
    value.extension = Extension::None;
    value.is_cast_to_long = false;
  } else if (value.extension == Extension::None) {
    value.extension = from.is_signed ? Extension::Sign : Extension::Zero;
  }
  return value;
}

Value compute(Operator operation, const Value& left, const Value& right, const code::Type& type) {
  if (is_comparison(operation)) return compare(operation, left, right, type);
  Value result{.origins = left.origins, .is_computed = true};
  add_origins(result, right);
  track_command(result, operation, left, right);
  if (operation == Operator::BitAnd && (left.number() == 0 || right.number() == 0)) {
    return Value::of(0);
  }
  result.constant = left.constant ? left.constant : right.constant;
  if (!left.is_known() || !right.is_known() || left.is_empty() || right.is_empty()) {
    result.rest = Rest::Anything;
    if (operation == Operator::Multiply) {
      result.factor = left.number().value_or(right.number().value_or(0));
    }
    return result;
  }
  for (const std::int64_t a : left.numbers) {
    for (const std::int64_t b : right.numbers) {
      const std::optional<std::int64_t> number = apply(operation, a, b, type.is_signed);
      if (number) add_once(result.numbers, wrap(*number, type));
      if (!number) result.rest = Rest::Anything;
    }
  }
  limit_numbers(result);
  return result;
}

Value narrow(Value value, Operator operation, std::int64_t number, const code::Type& type,
             bool outcome) {
  const auto remains = [&](std::int64_t example) {
    return *apply(operation, wrap(example, type), number, type.is_signed) == outcome;
  };
  llvm::erase_if(value.numbers, [&](std::int64_t example) { return !remains(example); });
  // What the program sent keeps its origin on every path.
  if (!value.origins.empty() || value.command_bits) return value;
  if (!remains(some_address)) value.targets.clear();
  if (value.rest == Rest::Nothing) return value;
  const bool is_equality = operation == Operator::Equal || operation == Operator::NotEqual;
  if (is_equality && remains(number)) {
    value.numbers = {number};
    value.rest = Rest::Nothing;
  } else if (number == 0 && !remains(0)) {
    value.rest = std::min(value.rest, remains(1) ? Rest::NonZero : Rest::Negative);
  }
  if (value.rest == Rest::Negative && number == 0 && !remains(-1)) value.rest = Rest::Nothing;
  return value;
}

}  // namespace abiparity::audit
