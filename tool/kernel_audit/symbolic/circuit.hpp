// Terms as gates, for the Solver. What is costly starts as a free value, and is wired up only when
// an answer depends on getting it wrong: multiplications, divisions, and comparisons of two values.
// Most of the last hold the one run against the other, and are settled by both choosing alike.

#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

#include <unordered_map>

#include "kernel_audit/symbolic/gates.hpp"
#include "kernel_audit/symbolic/model.hpp"

namespace abiparity::symbolic {

class Circuit : public Gates {
 public:
  explicit Circuit(bool is_big_endian) : is_big_endian_(is_big_endian) {}

  /// It is too large, and the bits that it gives mean nothing.
  bool is_full() const { return variables() > max_variables; }
  const Bits& bits_of(Term term);
  /// With only the `count` terms nearest to the condition, and free values for what is further.
  int outline_of(Term condition, std::size_t count);
  /// The symbols' values in the last answer.
  Model found();
  /// Wires up at most `count` of the free values because of which the answer takes `condition` to
  /// hold, though it fails in `model`. False if there is none.
  bool wire_up(Term condition, Model& model, std::size_t count);

 private:
  using Leaves = llvm::SmallMapVector<Term, int, 4>;
  static constexpr int max_variables = 150'000;

  Bits exact(Term term);
  void tie_to_its_like(Term term);
  /// True where the two are made in the same way of the same symbols, once their choices are made.
  int alike(Term a, Term b);
  int alike_choices(Term a, Term b);
  Leaves leaves_of(Term term);
  void find_unwired(Term term, Model& model, llvm::DenseSet<Term>& seen, std::vector<Term>& wrong);

  bool is_big_endian_;
  std::unordered_map<Term, Bits> bits_;
  llvm::MapVector<std::pair<Term, std::int64_t>, Bits> bytes_;
  llvm::DenseMap<std::pair<Term, Term>, int> alike_;
  std::vector<Term> costly_;
  llvm::DenseSet<Term> unwired_;
};

}  // namespace abiparity::symbolic
