// Asks CaDiCaL whether a condition can hold. Terms become circuits, which are kept between
// questions. Its limits count conflicts and gates, not time, so that every run gives one answer.

#pragma once

#include <llvm/ADT/MapVector.h>

#include <memory>

#include "kernel_audit/symbolic/model.hpp"

namespace CaDiCaL {
class Solver;
}

namespace abiparity::symbolic {

struct Answer {
  enum class Is : std::uint8_t { Possible, Impossible, Undecided };
  Is is = Is::Impossible;
  /// Set if it is possible.
  std::optional<Model> model;

  bool is_impossible() const { return is == Is::Impossible; }
};

class Solver {
 public:
  explicit Solver(Terms& terms);
  ~Solver();

  Answer ask(Term condition);
  /// Much of its limit is used up.
  bool is_worn() const { return failures_ > 0 || spent_ > 300'000; }

 private:
  /// Literals, from the lowest bit up.
  using Bits = llvm::SmallVector<int, 1>;

  int fresh() { return ++variables_; }
  void clause(std::initializer_list<int> literals);
  int both(int a, int b);
  int either(int a, int b) { return -both(-a, -b); }
  int differ(int a, int b);
  int choose(int condition, int then, int otherwise);
  Bits choose(int condition, const Bits& then, const Bits& otherwise);
  /// With the carry out on top.
  Bits sum(const Bits& a, const Bits& b, int carry);
  Bits negated_if(int condition, const Bits& a);
  int equal(const Bits& a, const Bits& b);
  int less(const Bits& a, const Bits& b);
  Bits product(const Bits& a, const Bits& b);
  Bits division(Kind kind, const Bits& a, const Bits& b);
  Bits shift(Kind kind, Bits a, const Bits& distance);
  Bits circuit(Term term);
  const Bits& bits_of(Term term);
  void tie_to_its_like(Term term);
  bool is_true(int literal);
  void wire_up();
  Model found();

  Terms& terms_;
  std::unique_ptr<CaDiCaL::Solver> solver_;
  int variables_ = 1;
  llvm::DenseMap<std::tuple<int, int, int>, int> gates_;
  std::map<std::uint32_t, Bits> circuits_;
  /// The first of the eight variables of each byte that is read.
  llvm::MapVector<std::pair<Term, std::int64_t>, int> bytes_;
  /// Multiplications and divisions. Each is a free value, until an answer gets it wrong.
  std::vector<Term> costly_;
  std::vector<Term> unwired_;
  int first_size_ = 0;
  int failures_ = 0;
  std::int64_t spent_ = 0;
  std::optional<Model> last_;
};

}  // namespace abiparity::symbolic
