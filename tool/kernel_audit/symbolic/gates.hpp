// Logic gates and arithmetic as clauses of CaDiCaL's, for the Solver. Each gate is made once.

#pragma once

#include <memory>

#include "kernel_audit/symbolic/term.hpp"

namespace CaDiCaL {
class Solver;
}

namespace abiparity::symbolic {

/// Literals, from the lowest bit up.
using Bits = llvm::SmallVector<int, 1>;

class Gates {
 public:
  static constexpr int yes = 1;
  static constexpr int no = -1;

  Gates();
  ~Gates();

  int variables() const { return variables_; }
  /// Empty if so many conflicts do not settle it.
  std::optional<bool> can_hold(int goal, int conflicts);
  /// In the answer of can_hold(), which lasts until the next gate or clause is made.
  std::uint64_t value_of(const Bits& bits);

  int fresh() { return ++variables_; }
  void clause(std::initializer_list<int> literals);
  int both(int a, int b);
  int either(int a, int b) { return -both(-a, -b); }
  int differ(int a, int b);
  int choose(int condition, int then, int otherwise);
  Bits choose(int condition, const Bits& then, const Bits& otherwise);
  /// With the carry out on top.
  Bits sum(const Bits& a, const Bits& b, int carry);
  int equal(const Bits& a, const Bits& b);
  int less(const Bits& a, const Bits& b);
  Bits product(const Bits& a, const Bits& b);
  Bits division(Kind kind, const Bits& a, const Bits& b);
  Bits shift(Kind kind, Bits a, const Bits& distance);

 private:
  Bits negated_if(int condition, const Bits& a);

  std::unique_ptr<CaDiCaL::Solver> solver_;
  int variables_ = 1;
  llvm::DenseMap<std::tuple<int, int, int>, int> gates_;
};

}  // namespace abiparity::symbolic
