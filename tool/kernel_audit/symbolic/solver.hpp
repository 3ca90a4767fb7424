// Asks CaDiCaL whether a condition can hold. Terms become circuits, which are kept between
// questions. Its limits count conflicts and gates, not time, so that every run gives one answer.

#pragma once

#include "kernel_audit/symbolic/circuit.hpp"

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
  explicit Solver(Terms& terms) : terms_(terms), zeros_(terms.is_big_endian()) {}

  Answer ask(Term condition);
  /// Whether the terms nearest to a condition show that it cannot hold. That costs little, however
  /// long the runs are that it rests on.
  bool is_refuted_in_outline(Term condition);
  /// Much of its limit is used up.
  bool is_worn() const { return failures_ > 0 || spent_ > 300'000; }

 private:
  Terms& terms_;
  Model zeros_;
  std::optional<Circuit> circuit_;
  int first_size_ = 0;
  int failures_ = 0;
  std::int64_t spent_ = 0;
  std::optional<Model> last_;
};

}  // namespace abiparity::symbolic
