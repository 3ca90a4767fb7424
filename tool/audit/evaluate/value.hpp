// What the evaluator knows of a number or a pointer: the constants that it can be, what it can
// point to, and which bytes of the program or bits of the command it came from.

#pragma once

#include <llvm/ADT/SmallVector.h>

#include <optional>

#include "audit/evaluate/trace.hpp"

namespace abiparity::audit {

/// The bits of an ioctl number that tell the calls of one driver apart.
inline constexpr std::uint32_t ordinal_bits = 0xff;

/// What a handler returns for a command that is not its own.
inline constexpr std::int64_t no_such_command = -515;

struct Target {
  enum class Kind : std::uint8_t { Stack, Heap, Global, Function, User };
  Kind kind = Kind::Stack;
  /// Of the object, or of the Region.
  Id index = 0;
  code::SymbolRef symbol;
  std::int64_t offset = 0;
  /// Not 0 if `offset` is only an example, and any multiple of this may be added.
  std::int64_t stride = 0;

  bool is_tracked() const { return kind == Kind::Stack || kind == Kind::Heap; }
  bool shares_object(const Target& other) const {
    return kind == other.kind && index == other.index && symbol == other.symbol;
  }
};

struct Value {
  /// What it can be besides `numbers` and `targets`. Each includes those before it.
  enum class Rest : std::uint8_t { Nothing, Negative, NonZero, Anything };

  llvm::SmallVector<std::int64_t, 2> numbers;
  llvm::SmallVector<Target, 1> targets;
  Rest rest = Rest::Nothing;

  /// The Spans that it was read from. If it is computed, it is no longer their value.
  llvm::SmallVector<Id, 2> origins;
  bool is_computed = false;
  std::uint8_t width = 0;
  Extension extension = Extension::None;
  /// The size of the narrowest type that a conversion has cut it to.
  std::uint8_t narrowest = 8;
  bool is_cast_to_long = false;
  /// An address that get_user() or put_user() is about to use. No other reaches the program.
  bool is_unlocked = false;

  /// The bits of the command that it holds, and how far right they have been shifted.
  std::uint32_t command_bits = 0;
  std::uint8_t command_shift = 0;
  /// An unknown count was multiplied by this.
  std::uint32_t factor = 0;
  /// See Write::source.
  std::uint32_t source = 0;
  code::ConstantRef constant;
  /// The member of the kernel's own state that it was loaded from.
  code::FieldRef loaded_from;

  /// For an address: the last type that it was known to point to, the member that it is, and
  /// the outermost record that it is in, with its offset there.
  code::TypeRef pointee;
  code::FieldRef field;
  code::TypeRef record;
  std::int64_t in_record = 0;

  static Value unknown() { return {.rest = Rest::Anything}; }
  static Value of(std::int64_t number) { return {.numbers = {number}}; }
  static Value at(const Target& target) { return {.targets = {target}}; }

  bool is_empty() const { return numbers.empty() && targets.empty() && rest == Rest::Nothing; }
  bool is_known() const { return targets.empty() && rest == Rest::Nothing; }
  std::optional<std::int64_t> number() const {
    return is_known() && numbers.size() == 1 ? std::optional(numbers.front()) : std::nullopt;
  }
  bool is_exact() const { return !origins.empty() && !is_computed; }
  bool is_argument() const { return is_exact() && origins.front() == argument_span; }
  bool points_to(Target::Kind kind) const;

  /// When widening, what changes between two turns of a loop becomes unknown.
  void join(const Value& other, bool widens = false);
  void advance(std::int64_t bytes);
};

/// The number as an integer of this type holds it.
std::int64_t wrap(std::int64_t number, const code::Type& type);

Value convert(Value value, const code::Type& from, const code::Type& to);

/// `type` is that of the result, or for a comparison that of the operands.
Value compute(code::Operator operation, const Value& left, const Value& right,
              const code::Type& type);

inline bool is_comparison(code::Operator operation) { return operation >= code::Operator::Equal; }

/// What is left of a value for which `value OPERATION number` has this outcome.
Value narrow(Value value, code::Operator operation, std::int64_t number, const code::Type& type,
             bool outcome);

}  // namespace abiparity::audit
