#include "kernel_audit/symbolic/gates.hpp"

#include <llvm/ADT/STLExtras.h>

#include <cadical.hpp>

namespace abiparity::symbolic {

Gates::Gates() : solver_(std::make_unique<CaDiCaL::Solver>()) {
  for (const char* option : {"phase", "lucky", "inprocessing"}) solver_->set(option, 0);
  // Inputs come before their gates, so deciding in that order meets the fewest conflicts.
  for (const char* option : {"reverse", "quiet"}) solver_->set(option, 1);
  clause({yes});
}

Gates::~Gates() = default;

std::optional<bool> Gates::can_hold(int goal, int conflicts) {
  constexpr int satisfiable = 10;
  solver_->assume(goal);
  solver_->limit("conflicts", conflicts);
  const int status = solver_->solve();
  return status ? std::optional(status == satisfiable) : std::nullopt;
}

std::uint64_t Gates::value_of(const Bits& bits) {
  std::uint64_t value = 0;
  for (const int bit : llvm::reverse(bits)) {
    const bool is_set = std::abs(bit) <= solver_->vars() && solver_->val(std::abs(bit)) > 0;
    value = value << 1 | (is_set == (bit > 0));
  }
  return value;
}

void Gates::clause(std::initializer_list<int> literals) {
  for (const int literal : literals) solver_->add(literal);
  solver_->add(0);
}

int Gates::both(int a, int b) {
  if (a == no || b == no || a == -b) return no;
  if (a == yes || a == b) return b;
  if (b == yes) return a;
  int& gate = gates_[{std::min(a, b), std::max(a, b), 0}];
  if (gate) return gate;
  gate = fresh();
  clause({-gate, a});
  clause({-gate, b});
  clause({gate, -a, -b});
  return gate;
}

int Gates::differ(int a, int b) {
  if (std::abs(a) > std::abs(b)) std::swap(a, b);
  return choose(a, -b, b);
}

int Gates::choose(int condition, int then, int otherwise) {
  if (condition == yes || then == otherwise) return then;
  if (condition < 0) return choose(-condition, otherwise, then);
  if (then == yes || then == condition) return either(condition, otherwise);
  if (then == no || then == -condition) return both(-condition, otherwise);
  if (otherwise == yes || otherwise == -condition) return either(-condition, then);
  if (otherwise == no || otherwise == condition) return both(condition, then);
  if (then < 0) return -choose(condition, -then, -otherwise);
  int& gate = gates_[{condition, then, otherwise}];
  if (gate) return gate;
  gate = fresh();
  clause({-condition, -then, gate});
  clause({-condition, then, -gate});
  clause({condition, -otherwise, gate});
  clause({condition, otherwise, -gate});
  return gate;
}

Bits Gates::choose(int condition, const Bits& then, const Bits& otherwise) {
  Bits result;
  for (const auto [one, other] : llvm::zip(then, otherwise))
    result.push_back(choose(condition, one, other));
  return result;
}

Bits Gates::sum(const Bits& a, const Bits& b, int carry) {
  Bits result;
  for (const auto [one, other] : llvm::zip(a, b)) {
    const int half = differ(one, other);
    result.push_back(differ(half, carry));
    carry = choose(half, carry, one);
  }
  result.push_back(carry);
  return result;
}

Bits Gates::negated_if(int condition, const Bits& a) {
  Bits flipped;
  for (const int bit : a) flipped.push_back(differ(bit, condition));
  Bits result = sum(flipped, Bits(a.size(), no), condition);
  result.pop_back();
  return result;
}

int Gates::equal(const Bits& a, const Bits& b) {
  Bits same;
  for (const auto [one, other] : llvm::zip(a, b)) {
    const int bit = -differ(one, other);
    if (bit == no) return no;
    if (bit != yes) same.push_back(bit);
  }
  if (same.size() < 2) return same.empty() ? yes : same.front();
  const int gate = fresh();
  for (const int bit : same) clause({-gate, bit});
  for (const int bit : same) solver_->add(-bit);
  clause({gate});
  return gate;
}

int Gates::less(const Bits& a, const Bits& b) {
  int result = no;
  for (const auto [one, other] : llvm::zip(a, b))
    result = choose(differ(one, other), other, result);
  return result;
}

Bits Gates::product(const Bits& a, const Bits& b) {
  Bits result(a.size(), no);
  for (std::size_t row = 0; row < b.size(); ++row) {
    if (b[row] == no) continue;
    Bits addend(row, no);
    for (std::size_t i = row; i < a.size(); ++i) addend.push_back(both(a[i - row], b[row]));
    result = sum(result, addend, no);
    result.pop_back();
  }
  return result;
}

Bits Gates::division(Kind kind, const Bits& a, const Bits& b) {
  if (kind == Kind::SignedDivide || kind == Kind::SignedRemainder) {
    const bool is_quotient = kind == Kind::SignedDivide;
    const Bits result = division(is_quotient ? Kind::Divide : Kind::Remainder,
                                 negated_if(a.back(), a), negated_if(b.back(), b));
    return negated_if(is_quotient ? differ(a.back(), b.back()) : a.back(), result);
  }
  // What is left is below the divisor, so a small constant one makes a small circuit.
  const bool may_be_zero = !llvm::is_contained(b, yes);
  Bits inverse;
  for (const int bit : b) inverse.push_back(-bit);
  while (!may_be_zero && inverse.back() == yes) inverse.pop_back();
  inverse.push_back(yes);
  Bits left(inverse.size(), no);
  Bits quotient(a.size());
  for (std::size_t i = a.size(); i-- > 0;) {
    left.insert(left.begin(), a[i]);
    left.pop_back();
    const Bits difference = sum(left, inverse, yes);
    quotient[i] = difference.back();
    left = choose(quotient[i], difference, left);
  }
  left.resize(a.size(), no);
  return kind == Kind::Divide ? quotient : left;
}

Bits Gates::shift(Kind kind, Bits a, const Bits& distance) {
  const int filler = kind == Kind::SignedShiftRight ? a.back() : no;
  for (std::size_t stage = 0; stage < distance.size(); ++stage) {
    const std::size_t step = std::size_t{1} << std::min<std::size_t>(stage, 7);
    Bits moved(a.size(), filler);
    for (std::size_t i = step; i < a.size(); ++i) {
      if (kind == Kind::ShiftLeft) {
        moved[i] = a[i - step];
      } else {
        moved[i - step] = a[i];
      }
    }
    a = choose(distance[stage], moved, a);
  }
  return a;
}

}  // namespace abiparity::symbolic
