#include "kernel_audit/symbolic/term.hpp"

#include <llvm/Support/MathExtras.h>

namespace abiparity::symbolic {
namespace {

constexpr std::uint64_t uninitialized_byte = 0xa5;
constexpr std::uint64_t every_byte = 0x0101010101010101;

Term unwidened(Term term) { return term->kind == Kind::Concat && term->a->is(0) ? term->b : term; }

void set_range(Node& node) {
  const std::uint64_t all = mask_of(node.width);
  const Term a = node.a;
  const Term b = node.b;
  std::pair<std::uint64_t, std::uint64_t> range{0, all};
  switch (node.kind) {
    case Kind::Constant:
    case Kind::Address:
      range = {node.value, node.value};
      break;
    case Kind::Add: {
      // Both ends wrap, or neither does.
      const bool low_wraps = a->low > all - b->low;
      if (low_wraps == (a->high > all - b->high))
        range = {(a->low + b->low) & all, (a->high + b->high) & all};
      break;
    }
    case Kind::Subtract:
      if (a->low >= b->high) range = {a->low - b->high, a->high - b->low};
      break;
    case Kind::Multiply:
      if (b->high == 0 || a->high <= all / b->high) range = {a->low * b->low, a->high * b->high};
      break;
    case Kind::Divide:
      if (b->low > 0) range = {a->low / b->high, a->high / b->low};
      break;
    case Kind::Remainder:
      range.second = b->low > 0 ? std::min(a->high, b->high - 1) : a->high;
      break;
    case Kind::ShiftRight:
      range.second = a->high;
      break;
    case Kind::BitAnd:
      range.second = std::min(a->high, b->high);
      break;
    case Kind::BitOr:
      range = {std::max(a->low, b->low), mask_of(std::bit_width(a->high | b->high))};
      break;
    case Kind::Choice: {
      std::uint64_t then = b->high;
      std::uint64_t otherwise = node.c->high;
      // As for the smaller of two values.
      if (a->kind == Kind::Less && unwidened(a->a) == unwidened(b))
        then = std::min(then, a->b->high);
      if (a->kind == Kind::Less && unwidened(a->b) == unwidened(node.c))
        otherwise = std::min(otherwise, a->a->high);
      range = {std::min(b->low, node.c->low), std::max(then, otherwise)};
      break;
    }
    case Kind::Extract:
      if (a->high >> node.value <= all) range = {a->low >> node.value, a->high >> node.value};
      break;
    case Kind::Concat:
      range = {a->low << b->width | b->low, a->high << b->width | b->high};
      break;
    case Kind::SignExtend:
      if (a->low >> (a->width - 1))
        range = {llvm::SignExtend64(a->low, a->width) & all,
                 llvm::SignExtend64(a->high, a->width) & all};
      break;
    default:
      break;
  }
  std::tie(node.low, node.high) = range;
}

std::uint8_t taints_of(Origin origin) {
  switch (origin) {
    case Origin::Program:
      return FromProgram;
    case Origin::Beyond:
      return FromProgram | FromBeyond;
    case Origin::Command:
      return FromCommand;
    case Origin::State:
      return 0;
    default:
      return FromUnfollowed;
  }
}

}  // namespace

std::uint64_t apply(Kind kind, unsigned width, std::uint64_t left, std::uint64_t right) {
  const std::uint64_t all = mask_of(width);
  const std::int64_t signed_left = llvm::SignExtend64(left, width);
  const std::int64_t signed_right = llvm::SignExtend64(right, width);
  const auto magnitude = [&](std::uint64_t bits, std::int64_t number) {
    return number < 0 ? -bits & all : bits;
  };
  switch (kind) {
    case Kind::Add:
      return (left + right) & all;
    case Kind::Subtract:
      return (left - right) & all;
    case Kind::Multiply:
      return left * right & all;
    case Kind::Divide:
      return right ? left / right : all;
    case Kind::Remainder:
      return right ? left % right : left;
    case Kind::SignedDivide:
    case Kind::SignedRemainder: {
      const bool is_quotient = kind == Kind::SignedDivide;
      const std::uint64_t result =
          apply(is_quotient ? Kind::Divide : Kind::Remainder, width, magnitude(left, signed_left),
                magnitude(right, signed_right));
      return (signed_left < 0) != (is_quotient && signed_right < 0) ? -result & all : result;
    }
    case Kind::ShiftLeft:
      return right < width ? left << right & all : 0;
    case Kind::ShiftRight:
      return right < width ? left >> right : 0;
    case Kind::SignedShiftRight:
      return static_cast<std::uint64_t>(signed_left >> std::min<std::uint64_t>(right, 63)) & all;
    case Kind::And:
    case Kind::BitAnd:
      return left & right;
    case Kind::BitOr:
      return left | right;
    case Kind::BitXor:
      return left ^ right;
    case Kind::Equal:
      return left == right;
    case Kind::Less:
      return left < right;
    case Kind::SignedLess:
      return signed_left < signed_right;
    default:
      llvm_unreachable("not an operation on two bit-vectors");
  }
}

Terms::Terms(bool is_big_endian)
    : is_big_endian_(is_big_endian), false_(constant(0, 1)), true_(constant(1, 1)) {}

Term& Terms::entry_for(const Key& key) {
  std::uint64_t hash = key.head;
  for (const std::uint64_t part :
       {key.value, reinterpret_cast<std::uint64_t>(key.a), reinterpret_cast<std::uint64_t>(key.b),
        reinterpret_cast<std::uint64_t>(key.c)}) {
    hash = (std::rotl(hash, 29) ^ part) * 0x9e3779b97f4a7c15;
  }
  // DenseMap keeps the two highest values for itself.
  std::uint32_t& last = last_entries_[hash >> 33];
  for (std::uint32_t at = last; at; at = entries_[at].next) {
    if (entries_[at].key == key) return entries_[at].term;
  }
  entries_.push_back({key, nullptr, std::exchange(last, entries_.size())});
  return entries_.back().term;
}

Terms::Key Terms::key_of(Kind kind, unsigned width, std::uint64_t value, Term a, Term b, Term c) {
  return {static_cast<std::uint32_t>(kind) << 8 | width, value, a, b, c};
}

Term Terms::make(Kind kind, unsigned width, std::uint64_t value, Term a, Term b, Term c,
                 std::uint8_t taints) {
  Term& made = entry_for(key_of(kind, width, value, a, b, c));
  if (made) return made;
  Node node{.kind = kind,
            .width = static_cast<std::uint8_t>(width),
            .taints = taints,
            .all_taints = taints,
            .value = value,
            .a = a,
            .b = b,
            .c = c};
  // Where memory lies says nothing of what it holds.
  const bool inherits = kind != Kind::Source || node.origin() == Origin::Computed;
  for (const Term operand : {a, b, c}) {
    if (!operand || !inherits) continue;
    node.all_taints |= operand->all_taints;
    if (operand != a || (kind != Kind::Choice && kind != Kind::Prefix))
      node.taints |= operand->taints;
  }
  if (kind == Kind::Constant) node.constants = 1;
  if (kind == Kind::Choice && b->constants && c->constants)
    node.constants = std::min(b->constants + c->constants, UINT8_MAX);
  node.may_be_constant = kind == Kind::Constant ? value != 0
                         : kind == Kind::Choice ? b->may_be_constant || c->may_be_constant
                         : kind == Kind::Concat ? a->is(0) && b->may_be_constant
                                                : kind == Kind::SignExtend && a->may_be_constant;
  if (width) set_range(node);
  node.id = count_++;
  return made = new (memory_) Node(node);
}

Term Terms::constant(std::uint64_t value, unsigned width) {
  return make(Kind::Constant, width, value & mask_of(width));
}

Term Terms::address(std::uint64_t value, bool is_private) {
  return make(Kind::Address, 64, value, nullptr, nullptr, nullptr,
              FromAddress | (is_private ? FromPrivateAddress : 0));
}

Term Terms::uninitialized(unsigned width) {
  return make(Kind::Undefined, width, uninitialized_byte * every_byte & mask_of(width), nullptr,
              nullptr, nullptr, FromUndefined);
}

Term Terms::padding(unsigned width) {
  return make(Kind::Undefined, width, 0, nullptr, nullptr, nullptr, FromUndefined);
}

Term Terms::source(Origin origin, llvm::StringRef name, Term key, std::uint8_t taints) {
  const auto [entry, is_new] = name_numbers_.try_emplace(name, names_.size());
  if (is_new) names_.push_back(entry->first());
  return make(Kind::Source, 0, std::uint64_t{entry->second} << 8 | static_cast<int>(origin), key,
              nullptr, nullptr, taints | taints_of(origin));
}

Term Terms::pair(Term a, Term b) { return a ? make(Kind::Pair, 0, 0, a, b) : b; }

Term Terms::fill(Term byte) { return make(Kind::Fill, 0, 0, byte); }

Term Terms::shifted(Term array, std::int64_t distance) {
  if (distance == 0 || array->kind == Kind::Fill) return array;
  if (array->kind == Kind::Shifted) return shifted(array->a, array->offset() + distance);
  return make(Kind::Shifted, 0, distance, array);
}

Term Terms::prefix(Term limit, Term below, Term rest) {
  return below == rest ? below : make(Kind::Prefix, 0, 0, limit, below, rest);
}

Term Terms::bytes_of(Term number, unsigned first_byte, unsigned bytes) {
  return extract(number, is_big_endian_ ? number->width - (first_byte + bytes) * 8 : first_byte * 8,
                 bytes * 8);
}

Term Terms::joined(Term first, Term second) {
  return is_big_endian_ ? concat(first, second) : concat(second, first);
}

Term Terms::mixed(Term limit, std::int64_t offset, Term below, Term rest) {
  const unsigned bytes = below->width / 8;
  const auto reaches = [&](unsigned byte) {
    return binary(Kind::SignedLess, constant(offset + byte), limit);
  };
  Term in_part = bytes_of(below, 0, 1);
  for (unsigned byte = 1; byte < bytes; ++byte) {
    in_part =
        joined(in_part, choice(reaches(byte), bytes_of(below, byte, 1), bytes_of(rest, byte, 1)));
  }
  return choice(reaches(bytes - 1), below, choice(reaches(0), in_part, rest));
}

Term Terms::any_byte(Term array, Term index, std::int64_t distance) {
  if (array->kind == Kind::Fill) return array->a;
  if (array->kind == Kind::Shifted) return any_byte(array->a, index, distance + array->offset());
  if (array->kind == Kind::Source)
    return read(source(Origin::Computed, "any byte", pair(array, add(index, distance))), 0, 1);
  return remembered(key_of(Kind::Read, 8, distance, array, index, nullptr), [&] {
    const Term first = any_byte(array->b, index, distance);
    const Term second = any_byte(array->c, index, distance);
    return choice(array->kind == Kind::Choice
                      ? array->a
                      : binary(Kind::SignedLess, add(index, distance), array->a),
                  first, second);
  });
}

Term Terms::read_source(Term source, std::int64_t offset, unsigned bytes) {
  for (const auto& [holder, start, number] : fixed_) {
    const std::int64_t end = start + number->width / 8;
    if (holder != source || offset >= end || offset + bytes <= start) continue;
    if (offset >= start && offset + bytes <= end) return bytes_of(number, offset - start, bytes);
    const unsigned first = (offset < start ? start : end) - offset;
    return joined(read_source(source, offset, first),
                  read_source(source, offset + first, bytes - first));
  }
  return make(Kind::Read, bytes * 8, offset, source);
}

Term Terms::read(Term array, std::int64_t offset, unsigned bytes) {
  switch (array->kind) {
    case Kind::Source:
      return read_source(array, offset, bytes);
    case Kind::Shifted:
      return read(array->a, offset + array->offset(), bytes);
    case Kind::Fill:
      return bytes == 1 ? array->a : concat(array->a, read(array, 0, bytes - 1));
    default:
      return remembered(key_of(Kind::Read, bytes * 8, offset, array, nullptr, nullptr), [&] {
        const Term first = read(array->b, offset, bytes);
        const Term second = read(array->c, offset, bytes);
        return array->kind == Kind::Choice ? choice(array->a, first, second)
                                           : mixed(array->a, offset, first, second);
      });
  }
}

}  // namespace abiparity::symbolic
