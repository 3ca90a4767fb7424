#include "kernel_audit/symbolic/solver.hpp"

namespace abiparity::symbolic {
namespace {

/// A conflict costs more in a larger circuit, so the limit is on the product of the two.
constexpr std::int64_t work_for_a_question = 40'000'000;
constexpr std::int64_t max_conflicts = 20'000;
/// After so many questions that were too hard, only the easy ones are tried.
constexpr int max_failures = 2;
/// Each try costs at least its variables. This is the limit on their sum.
constexpr std::int64_t max_spent = 3'000'000;
/// Circuits of earlier questions are kept up to this size.
constexpr int max_kept_variables = 30'000;
constexpr int max_guesses = 48;
constexpr std::size_t outline_terms = 150;
constexpr int outline_conflicts = 2000;

}  // namespace

bool Solver::is_refuted_in_outline(Term condition) {
  Circuit circuit(terms_.is_big_endian());
  const int goal = circuit.outline_of(condition, outline_terms);
  return !terms_.is_full() && !circuit.is_full() &&
         circuit.can_hold(goal, outline_conflicts) == false;
}

Answer Solver::ask(Term condition) {
  if (terms_.is_full()) return {Answer::Is::Undecided};
  if (condition->is(0)) return {};
  // Many a question is answered by all zeros, or by the last answer.
  if (zeros_.holds(condition)) return {Answer::Is::Possible, Model(terms_.is_big_endian())};
  if (last_ && last_->holds(condition)) return {Answer::Is::Possible, last_};
  if (spent_ > max_spent) return {Answer::Is::Undecided};
  if (!circuit_ || circuit_->is_full() ||
      circuit_->variables() > std::max(max_kept_variables, 2 * first_size_)) {
    circuit_.emplace(terms_.is_big_endian()).bits_of(condition);
    first_size_ = circuit_->variables();
  }
  const int goal = circuit_->bits_of(condition)[0];
  std::optional<Model> nearest;
  for (std::size_t wires = 8; !circuit_->is_full() && spent_ <= max_spent; wires += wires / 2) {
    spent_ += circuit_->variables();
    const std::int64_t conflicts =
        std::min(work_for_a_question / circuit_->variables(), max_conflicts);
    const std::optional<bool> can_hold = circuit_->can_hold(
        goal, static_cast<int>(failures_ < max_failures ? conflicts : conflicts / 20));
    if (!can_hold) break;
    if (!*can_hold) return {};
    Model& model = nearest.emplace(circuit_->found());
    if (model.holds(condition)) return {Answer::Is::Possible, last_ = std::move(model)};
    if (!circuit_->wire_up(condition, model, wires)) break;
  }
  // Nearly any values tell two products apart, and yet a solver searches long for them.
  std::mt19937 random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): every run must give one answer
  for (int guess = 0; nearest && guess < max_guesses; ++guess) {
    if (Model model = nearest->scrambled(random); model.holds(condition))
      return {Answer::Is::Possible, last_ = std::move(model)};
  }
  ++failures_;
  spent_ += max_spent / 8;
  return {Answer::Is::Undecided};
}

}  // namespace abiparity::symbolic
