// The rules that bring equal values to one form. Each is held against evaluation by a property
// test.

#include <llvm/Support/MathExtras.h>

#include "kernel_audit/symbolic/term.hpp"

namespace abiparity::symbolic {
namespace {

/// An operation on a Choice of this many constants or fewer is done on each.
constexpr unsigned few_constants = 32;

bool is_few(Term term) { return term->constants > 0 && term->constants <= few_constants; }
bool is_widened(Term term) { return term->kind == Kind::Concat && term->a->is(0); }
bool are_opposite(Term a, Term b) {
  return (a->kind == Kind::Not && a->a == b) || (b->kind == Kind::Not && b->a == a);
}

}  // namespace

Term Terms::negation(Term a) {
  if (a->is_constant()) return truth(a == false_);
  return a->kind == Kind::Not ? a->a : make(Kind::Not, 1, 0, a);
}

Term Terms::both(Term a, Term b) {
  if (is_full() || a == false_ || b == false_ || are_opposite(a, b)) return false_;
  if (a == true_ || a == b) return b;
  if (b == true_) return a;
  if (a->id > b->id) std::swap(a, b);
  if (b->kind == Kind::And) {
    if (b->a == a || b->b == a) return b;
    if (are_opposite(b->a, a) || are_opposite(b->b, a)) return false_;
  }
  return make(Kind::And, 1, 0, a, b);
}

Term Terms::choice(Term condition, Term then, Term otherwise) {
  if (is_full() || condition == true_ || then == otherwise) return then;
  if (condition == false_) return otherwise;
  if (condition->kind == Kind::Not) return choice(condition->a, otherwise, then);
  if (then->kind == Kind::Choice && then->a == condition)
    return choice(condition, then->b, otherwise);
  if (otherwise->kind == Kind::Choice && otherwise->a == condition)
    return choice(condition, then, otherwise->c);
  if (then->width == 1) return either(both(condition, then), both(negation(condition), otherwise));
  return make(Kind::Choice, then->width, 0, condition, then, otherwise);
}

Term Terms::binary(Kind kind, Term a, Term b) {
  assert(a->width == b->width && a->width > 0);
  const unsigned width = kind >= Kind::Equal ? 1 : a->width;
  if (a->is_constant() && b->is_constant())
    return constant(apply(kind, a->width, a->value, b->value), width);
  if (commutes(kind) && (a->is_constant() || (!b->is_constant() && a->id > b->id))) std::swap(a, b);
  return remembered(key_of(kind, width, 0, a, b, nullptr), [&] {
    const Term simpler = kind >= Kind::Equal ? comparison(kind, a, b) : simplified(kind, a, b);
    return simpler ? simpler : make(kind, width, 0, a, b);
  });
}

Term Terms::simplified(Kind kind, Term a, Term b) {
  if (is_few(a) && b->is_constant())
    return choice(a->a, binary(kind, a->b, b), binary(kind, a->c, b));
  if (a->is_constant() && is_few(b))
    return choice(b->a, binary(kind, a, b->b), binary(kind, a, b->c));
  if (b->is_constant()) return with_constant(kind, a, b);
  const auto has_constant = [](Term sum) {
    return sum->kind == Kind::Add && sum->b->is_constant();
  };
  switch (kind) {
    case Kind::Add:
      // A constant goes last, where an address's offset is looked for.
      if (has_constant(a)) return add(add(a->a, b), a->b);
      if (has_constant(b)) return add(add(a, b->a), b->b);
      if (a->kind == Kind::Subtract && a->b == b) return a->a;
      if (b->kind == Kind::Subtract && b->b == a) return b->a;
      return nullptr;
    case Kind::Subtract:
      if (a == b) return constant(0, a->width);
      if (has_constant(a)) return add(binary(kind, a->a, b), a->b);
      if (has_constant(b)) return binary(kind, binary(kind, a, b->a), b->b);
      if (a->kind == Kind::Add && (a->a == b || a->b == b)) return a->a == b ? a->b : a->a;
      return nullptr;
    case Kind::BitAnd:
    case Kind::BitOr:
      return a == b ? a : nullptr;
    case Kind::BitXor:
      return a == b ? constant(0, a->width) : nullptr;
    default:
      return nullptr;
  }
}

Term Terms::with_constant(Kind kind, Term a, Term b) {
  const unsigned width = a->width;
  const std::uint64_t number = b->value;
  const bool is_repeat = a->kind == kind && a->b->is_constant();
  switch (kind) {
    case Kind::Subtract:
      return add(a, constant(-number, width));
    case Kind::Add:
    case Kind::BitOr:
    case Kind::BitXor:
      if (number == 0) return a;
      return is_repeat ? binary(kind, a->a, binary(kind, a->b, b)) : nullptr;
    case Kind::Multiply:
      if (number <= 1) return number ? a : b;
      if (a->kind == Kind::Add && a->b->is_constant())
        return add(binary(kind, a->a, b), binary(kind, a->b, b));
      return is_repeat ? binary(kind, a->a, binary(kind, a->b, b)) : nullptr;
    case Kind::Divide:
      if (!llvm::isPowerOf2_64(number)) return nullptr;
      return binary(Kind::ShiftRight, a, constant(llvm::Log2_64(number), width));
    case Kind::SignedDivide:
      return number == 1 ? a : nullptr;
    case Kind::Remainder:
      return llvm::isPowerOf2_64(number) ? binary(Kind::BitAnd, a, constant(number - 1, width))
                                         : nullptr;
    case Kind::BitAnd:
      if (number == 0 || a->high < (number & -number)) return constant(0, width);
      if (a->kind == Kind::BitOr && a->b->is_constant() && !(a->b->value & number))
        return binary(kind, a->a, b);
      if (llvm::isMask_64(number)) return resize(extract(a, 0, std::bit_width(number)), width);
      return is_repeat ? binary(kind, a->a, binary(kind, a->b, b)) : nullptr;
    case Kind::ShiftLeft:
      if (number == 0 || number >= width) return number ? constant(0, width) : a;
      return concat(extract(a, 0, width - number), constant(0, number));
    case Kind::ShiftRight:
      if (number >= width) return constant(0, width);
      return resize(extract(a, number, width - number), width);
    case Kind::SignedShiftRight: {
      const unsigned distance = std::min<std::uint64_t>(number, width - 1);
      return resize(extract(a, distance, width - distance), width, /*is_signed=*/true);
    }
    default:
      return nullptr;
  }
}

Term Terms::comparison(Kind kind, Term a, Term b) {
  const unsigned width = a->width;
  if (a == b) return truth(kind == Kind::Equal);
  const std::uint64_t sign = 1ULL << (width - 1);
  const auto has_one_sign = [&](Term term) { return !((term->low ^ term->high) & sign); };
  if (kind == Kind::Equal) {
    if (a->high < b->low || b->high < a->low) return false_;
    if (a->low == a->high && b->low == b->high) return true_;
  } else if (kind == Kind::Less || (has_one_sign(a) && has_one_sign(b))) {
    if (apply(kind, width, a->high, b->low)) return true_;
    if (!apply(kind, width, a->low, b->high)) return false_;
    if (kind == Kind::SignedLess) return less(a, b);
  }
  if (kind == Kind::Equal && width == 1) return choice(a, b, negation(b));
  if (kind == Kind::Less && a->is(0)) return negation(is_zero(b));
  if (is_widened(a) && is_widened(b) && a->b->width == b->b->width && kind != Kind::SignedLess)
    return binary(kind, a->b, b->b);
  if (a->kind == Kind::SignExtend && b->kind == a->kind && a->a->width == b->a->width)
    return binary(kind, a->a, b->a);
  if (!a->is_constant() && !b->is_constant()) return nullptr;

  const Term number = a->is_constant() ? a : b;
  const Term other = a->is_constant() ? b : a;
  const auto again = [&](Term inner, Term bound) {
    return number == a ? binary(kind, bound, inner) : binary(kind, inner, bound);
  };
  if (other->kind == Kind::Choice)
    return choice(other->a, again(other->b, number), again(other->c, number));
  if (is_widened(other) && kind != Kind::SignedLess && number->value <= mask_of(other->b->width))
    return again(other->b, resize(number, other->b->width));
  if (other->kind == Kind::SignExtend) {
    const Term narrow = resize(number, other->a->width);
    if (resize(narrow, width, /*is_signed=*/true) == number) return again(other->a, narrow);
    if (kind == Kind::Equal) return false_;
  }
  if (kind == Kind::Equal && other->kind == Kind::Add && other->b->is_constant())
    return equal(other->a, binary(Kind::Subtract, number, other->b));
  return nullptr;
}

Term Terms::extract(Term a, unsigned first_bit, unsigned width) {
  assert(width > 0 && first_bit + width <= a->width);
  if (width == a->width) return a;
  if (a->is_constant()) return constant(a->value >> first_bit, width);
  return remembered(key_of(Kind::Extract, width, first_bit, a, nullptr, nullptr), [&] {
    const Term simpler = extracted(a, first_bit, width);
    return simpler ? simpler : make(Kind::Extract, width, first_bit, a);
  });
}

Term Terms::extracted(Term a, unsigned first_bit, unsigned width) {
  const unsigned end = first_bit + width;
  const auto part = [&](Term operand) { return extract(operand, first_bit, width); };
  switch (a->kind) {
    case Kind::Undefined:
      if (first_bit % 8) return nullptr;
      return a->value ? uninitialized(width) : padding(width);
    case Kind::Read: {
      const unsigned low = first_bit / 8;
      const unsigned bytes = (end + 7) / 8 - low;
      if (bytes * 8 == a->width) return nullptr;
      const unsigned skipped = is_big_endian_ ? a->width / 8 - low - bytes : low;
      return extract(read(a->a, a->offset() + skipped, bytes), first_bit % 8, width);
    }
    case Kind::Extract:
      return extract(a->a, a->value + first_bit, width);
    case Kind::Concat: {
      const unsigned seam = a->b->width;
      if (end <= seam) return part(a->b);
      if (first_bit >= seam) return extract(a->a, first_bit - seam, width);
      return concat(extract(a->a, 0, end - seam), extract(a->b, first_bit, seam - first_bit));
    }
    case Kind::SignExtend: {
      if (end <= a->a->width) return part(a->a);
      const unsigned first = std::min<unsigned>(first_bit, a->a->width - 1);
      return resize(extract(a->a, first, a->a->width - first), width, /*is_signed=*/true);
    }
    case Kind::Choice:
      return choice(a->a, part(a->b), part(a->c));
    case Kind::Add:
    case Kind::Subtract:
    case Kind::Multiply:
      if (first_bit > 0 || width < 8) return nullptr;
      [[fallthrough]];
    case Kind::BitAnd:
    case Kind::BitOr:
    case Kind::BitXor:
      return binary(a->kind, part(a->a), part(a->b));
    default:
      return nullptr;
  }
}

Term Terms::concat(Term high, Term low) {
  const unsigned width = high->width + low->width;
  assert(width <= 64);
  if (high->is_constant() && low->is_constant())
    return constant(high->value << low->width | low->value, width);
  return remembered(key_of(Kind::Concat, width, 0, high, low, nullptr), [&] {
    if (high->kind == Kind::Undefined && low->kind == high->kind && low->width % 8 == 0 &&
        !high->value == !low->value) {
      return high->value ? uninitialized(width) : padding(width);
    }
    if (high->kind == Kind::Read && low->kind == Kind::Read && high->a == low->a) {
      const Term first = is_big_endian_ ? high : low;
      if (first->offset() + first->width / 8 == (is_big_endian_ ? low : high)->offset())
        return read(high->a, first->offset(), width / 8);
    }
    // Two parts of one value, which a store or a merge took apart.
    if (high->kind == Kind::Extract && high->value >= low->width &&
        extract(high->a, high->value - low->width, low->width) == low) {
      return extract(high->a, high->value - low->width, width);
    }
    if (high == resize(extract(low, low->width - 1, 1), high->width, /*is_signed=*/true) &&
        !high->is_constant() && low->kind != Kind::Choice && high->width > 1) {
      return resize(low, width, /*is_signed=*/true);
    }
    if (high->kind == Kind::Choice && low->kind == Kind::Choice && high->a == low->a)
      return choice(high->a, concat(high->b, low->b), concat(high->c, low->c));
    if (high->is_constant() && is_few(low) && low->kind == Kind::Choice)
      return choice(low->a, concat(high, low->b), concat(high, low->c));
    if (high->is_constant() && low->kind == Kind::Concat && low->a->is_constant())
      return concat(concat(high, low->a), low->b);
    if (high->kind == Kind::Concat) return concat(high->a, concat(high->b, low));
    return make(Kind::Concat, width, 0, high, low);
  });
}

Term Terms::resize(Term a, unsigned width, bool is_signed) {
  if (width <= a->width) return extract(a, 0, width);
  if (!is_signed || !(a->high >> (a->width - 1))) return concat(constant(0, width - a->width), a);
  if (a->is_constant()) return constant(llvm::SignExtend64(a->value, a->width), width);
  if (a->kind == Kind::SignExtend) return resize(a->a, width, is_signed);
  if (is_few(a))
    return choice(a->a, resize(a->b, width, is_signed), resize(a->c, width, is_signed));
  return make(Kind::SignExtend, width, 0, a);
}

}  // namespace abiparity::symbolic
