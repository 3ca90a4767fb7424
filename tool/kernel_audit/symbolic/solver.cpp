#include "kernel_audit/symbolic/solver.hpp"

#include <cadical.hpp>

namespace abiparity::symbolic {
namespace {

constexpr int yes = 1;
constexpr int no = -1;
constexpr int max_variables = 150'000;
/// A conflict costs more in a larger circuit, so the limit is on the product of the two.
constexpr std::int64_t work_for_a_question = 40'000'000;
constexpr std::int64_t max_conflicts = 20'000;
/// After so many questions that were too hard, only the easy ones are tried.
constexpr int max_failures = 2;
/// Each question costs at least its variables. This is the limit on their sum.
constexpr std::int64_t max_spent = 1'500'000;
/// Circuits of earlier questions are kept up to this size.
constexpr int max_kept_variables = 30'000;
/// With how many earlier multiplications or divisions a new one is tied.
constexpr std::size_t max_ties = 24;
constexpr int satisfiable = 10;
constexpr int unsatisfiable = 20;

}  // namespace

Solver::Solver(Terms& terms) : terms_(terms) {}
Solver::~Solver() = default;

void Solver::clause(std::initializer_list<int> literals) {
  for (const int literal : literals) solver_->add(literal);
  solver_->add(0);
}

int Solver::both(int a, int b) {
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

int Solver::differ(int a, int b) {
  if (std::abs(a) > std::abs(b)) std::swap(a, b);
  return choose(a, -b, b);
}

int Solver::choose(int condition, int then, int otherwise) {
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

Solver::Bits Solver::choose(int condition, const Bits& then, const Bits& otherwise) {
  Bits result;
  for (const auto [one, other] : llvm::zip(then, otherwise))
    result.push_back(choose(condition, one, other));
  return result;
}

Solver::Bits Solver::sum(const Bits& a, const Bits& b, int carry) {
  Bits result;
  for (const auto [one, other] : llvm::zip(a, b)) {
    const int half = differ(one, other);
    result.push_back(differ(half, carry));
    carry = choose(half, carry, one);
  }
  result.push_back(carry);
  return result;
}

Solver::Bits Solver::negated_if(int condition, const Bits& a) {
  Bits flipped;
  for (const int bit : a) flipped.push_back(differ(bit, condition));
  Bits result = sum(flipped, Bits(a.size(), no), condition);
  result.pop_back();
  return result;
}

int Solver::equal(const Bits& a, const Bits& b) {
  int result = yes;
  for (const auto [one, other] : llvm::zip(a, b)) result = both(result, -differ(one, other));
  return result;
}

int Solver::less(const Bits& a, const Bits& b) {
  int result = no;
  for (const auto [one, other] : llvm::zip(a, b))
    result = choose(differ(one, other), other, result);
  return result;
}

Solver::Bits Solver::product(const Bits& a, const Bits& b) {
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

Solver::Bits Solver::division(Kind kind, const Bits& a, const Bits& b) {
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

Solver::Bits Solver::shift(Kind kind, Bits a, const Bits& distance) {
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

Solver::Bits Solver::circuit(Term term) {
  Bits result;
  if (term->kind <= Kind::Undefined) {
    for (unsigned i = 0; i < term->width; ++i) result.push_back(term->value >> i & 1 ? yes : no);
    return result;
  }
  if (term->kind == Kind::Read) {
    const unsigned bytes = term->width / 8;
    for (unsigned i = 0; i < bytes; ++i) {
      int& first = bytes_[{term->a, term->offset() + (terms_.is_big_endian() ? bytes - 1 - i : i)}];
      if (!first) first = std::exchange(variables_, variables_ + 8) + 1;
      for (int bit = 0; bit < 8; ++bit) result.push_back(first + bit);
    }
    return result;
  }
  Bits a = bits_of(term->a);
  Bits b = term->b ? bits_of(term->b) : Bits();
  const auto each = [&](auto gate) {
    for (const auto [one, other] : llvm::zip(a, b)) result.push_back(gate(one, other));
    return result;
  };
  switch (term->kind) {
    case Kind::Not:
      return {-a[0]};
    case Kind::And:
    case Kind::BitAnd:
      return each([&](int one, int other) { return both(one, other); });
    case Kind::BitOr:
      return each([&](int one, int other) { return either(one, other); });
    case Kind::BitXor:
      return each([&](int one, int other) { return differ(one, other); });
    case Kind::Subtract:
      for (int& bit : b) bit = -bit;
      [[fallthrough]];
    case Kind::Add:
      result = sum(a, b, term->kind == Kind::Add ? no : yes);
      result.pop_back();
      return result;
    case Kind::Multiply:
      return product(a, b);
    case Kind::ShiftLeft:
    case Kind::ShiftRight:
    case Kind::SignedShiftRight:
      return shift(term->kind, a, b);
    case Kind::Equal:
      return {equal(a, b)};
    case Kind::SignedLess:
      std::swap(a.back(), b.back());
      [[fallthrough]];
    case Kind::Less:
      return {less(a, b)};
    case Kind::Choice:
      return choose(a[0], b, bits_of(term->c));
    case Kind::Extract:
      return Bits(llvm::ArrayRef(a).slice(term->value, term->width));
    case Kind::Concat:
      b.append(a);
      return b;
    case Kind::SignExtend:
      a.resize(term->width, a.back());
      return a;
    default:
      return division(term->kind, a, b);
  }
}

/// States that equal operands give equal results. A solver takes very long to find that out from
/// two multipliers.
void Solver::tie_to_its_like(Term term) {
  std::size_t ties = 0;
  for (const Term other : llvm::reverse(costly_)) {
    if (other->kind != term->kind || other->width != term->width) continue;
    if (term->b->is_constant() && other->b != term->b) continue;
    const auto same = [&](Term one, Term another) { return equal(bits_of(one), bits_of(another)); };
    int alike = both(same(term->a, other->a), same(term->b, other->b));
    if (term->kind == Kind::Multiply)
      alike = either(alike, both(same(term->a, other->b), same(term->b, other->a)));
    clause({-alike, same(term, other)});
    if (++ties == max_ties) break;
  }
  costly_.push_back(term);
}

const Solver::Bits& Solver::bits_of(Term term) {
  if (const auto known = circuits_.find(term->id); known != circuits_.end()) return known->second;
  if (variables_ > max_variables) return circuits_[term->id] = Bits(term->width, no);
  const bool is_two_shifts =
      term->kind == Kind::Multiply && term->b->is_constant() && std::popcount(term->b->value) <= 2;
  const bool is_costly =
      term->kind >= Kind::Multiply && term->kind <= Kind::SignedRemainder && !is_two_shifts;
  if (!is_costly) {
    Bits made = circuit(term);
    return circuits_[term->id] = std::move(made);
  }
  bits_of(term->a);
  bits_of(term->b);
  Bits& bits = circuits_[term->id];
  for (unsigned i = 0; i < term->width; ++i) bits.push_back(term->high >> i ? fresh() : no);
  tie_to_its_like(term);
  unwired_.push_back(term);
  return bits;
}

bool Solver::is_true(int literal) {
  return std::abs(literal) <= solver_->vars()
             ? (solver_->val(std::abs(literal)) > 0) == (literal > 0)
             : literal < 0;
}

/// Gives their circuits to the multiplications and divisions that the solver's answer gets wrong.
void Solver::wire_up() {
  const auto value_of = [&](Term term) {
    std::uint64_t value = 0;
    for (const int bit : llvm::reverse(bits_of(term))) value = value << 1 | is_true(bit);
    return value;
  };
  const auto wrong = std::ranges::stable_partition(unwired_, [&](Term term) {
    return value_of(term) == apply(term->kind, term->width, value_of(term->a), value_of(term->b));
  });
  for (const Term term : wrong) clause({equal(bits_of(term), circuit(term))});
  unwired_.erase(wrong.begin(), wrong.end());
}

Model Solver::found() {
  Model model(terms_.is_big_endian());
  for (const auto& [place, first] : bytes_) {
    std::uint8_t byte = 0;
    for (int bit = 0; bit < 8; ++bit) byte |= is_true(first + bit) << bit;
    model.set_byte(place.first, place.second, byte);
  }
  return model;
}

Answer Solver::ask(Term condition) {
  if (terms_.is_full()) return {Answer::Is::Undecided};
  if (condition->is(0)) return {};
  // Many a question is answered by all zeros, or by the last answer.
  if (Model zeros(terms_.is_big_endian()); zeros.holds(condition))
    return {Answer::Is::Possible, std::move(zeros)};
  if (last_ && last_->holds(condition)) return {Answer::Is::Possible, last_};
  if (spent_ > max_spent) return {Answer::Is::Undecided};
  if (!solver_ || variables_ > std::max(max_kept_variables, 2 * first_size_)) {
    solver_ = std::make_unique<CaDiCaL::Solver>();
    for (const char* option : {"phase", "lucky", "inprocessing"}) solver_->set(option, 0);
    // Inputs come before their gates, so deciding in that order meets the fewest conflicts.
    for (const char* option : {"reverse", "quiet"}) solver_->set(option, 1);
    variables_ = 1;
    gates_.clear();
    circuits_.clear();
    bytes_.clear();
    costly_.clear();
    unwired_.clear();
    clause({yes});
    bits_of(condition);
    first_size_ = variables_;
  }
  const int goal = bits_of(condition)[0];
  while (variables_ <= max_variables) {
    spent_ += variables_;
    solver_->assume(goal);
    const std::int64_t conflicts = std::min(work_for_a_question / variables_, max_conflicts);
    solver_->limit("conflicts",
                   static_cast<int>(failures_ < max_failures ? conflicts : conflicts / 20));
    const int status = solver_->solve();
    if (status == unsatisfiable) return {};
    if (status != satisfiable) break;
    last_ = found();
    if (last_->holds(condition)) return {Answer::Is::Possible, last_};
    const std::size_t before = unwired_.size();
    wire_up();
    if (unwired_.size() == before) break;
  }
  ++failures_;
  spent_ += max_spent / 8;
  return {Answer::Is::Undecided};
}

}  // namespace abiparity::symbolic
