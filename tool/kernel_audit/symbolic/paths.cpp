#include "kernel_audit/symbolic/paths.hpp"

#include <llvm/ADT/STLExtras.h>

namespace abiparity::symbolic {
namespace {

/// How many parts of a condition, or of a choice, are looked at to settle it.
constexpr int max_condition_parts = 20;
constexpr int max_choice_parts = 1500;

const Path* common_start(const Path* one, const Path* other) {
  while (one != other) {
    const Path*& longer = one->length >= other->length ? one : other;
    longer = longer->before;
  }
  return one;
}

}  // namespace

Paths::Paths(Terms& terms, bool is_thorough)
    : terms_(terms),
      is_thorough_(is_thorough),
      all_{{.condition = terms.truth(true), .guard = terms.truth(true)}},
      current_(&all_.front()) {}

void Paths::note(const Path& path, bool holds) {
  const bool is_negated = path.condition->kind == Kind::Not;
  const Term fact = is_negated ? path.condition->a : path.condition;
  if (truths_.size() <= fact->id) truths_.resize(2 * terms_.size());
  truths_[fact->id] = static_cast<std::int8_t>(holds * (is_negated ? -1 : 1));
  if (!is_negated && fact->kind == Kind::Equal && fact->b->is_constant())
    constants_[fact->a] = holds ? fact->b : nullptr;
}

void Paths::move_to(const Path* path) {
  if (path == current_) return;
  const Path* common = common_start(current_, path);
  for (; current_ != common; current_ = current_->before) note(*current_, false);
  for (current_ = path; path != common; path = path->before) note(*path, true);
}

std::optional<bool> Paths::known(Term condition) {
  if (condition->is_constant()) return condition->value != 0;
  if (condition->kind == Kind::Not) {
    const std::optional<bool> inner = known(condition->a);
    return inner ? std::optional(!*inner) : inner;
  }
  if (condition->id < truths_.size() && truths_[condition->id]) return truths_[condition->id] > 0;
  if (condition->kind >= Kind::Equal && condition->kind <= Kind::SignedLess) {
    const Term a = condition->a->is_constant() ? condition->a : constants_.lookup(condition->a);
    const Term b = condition->b->is_constant() ? condition->b : constants_.lookup(condition->b);
    if (a && b) return apply(condition->kind, a->width, a->value, b->value) != 0;
  }
  if (condition->kind != Kind::And || --parts_left_ < 0) return std::nullopt;
  // The later part is the likelier to be false.
  const std::optional<bool> first = known(condition->b);
  if (first == false) return false;
  const std::optional<bool> second = known(condition->a);
  return first || second == false ? second : std::nullopt;
}

std::optional<bool> Paths::truth(const Path* path, Term condition) {
  if (!condition->is_constant()) move_to(path);
  parts_left_ = max_condition_parts;
  return known(condition);
}

const Path* Paths::extended(const Path* path, Term condition) {
  if (!path) return nullptr;
  if (const std::optional<bool> settled = truth(path, condition)) return *settled ? path : nullptr;
  if (condition->kind == Kind::And) {
    path = extended(extended(path, condition->a), condition->b);
    // The whole is noted too, since it may be too deep to be told from its parts.
    if (!path || truth(path, condition)) return path;
  } else if (condition->kind == Kind::Not && condition->a->kind == Kind::And) {
    const Term pair = condition->a;
    if (truth(path, pair->a) == true) return extended(path, terms_.negation(pair->b));
    if (truth(path, pair->b) == true) return extended(path, terms_.negation(pair->a));
  }
  return &all_.emplace_back(
      Path{path, condition, terms_.both(path->guard, condition), path->length + 1});
}

Paths::Merge Paths::merge(const Path* first, const Path* second) {
  const Path* common = common_start(first, second);
  const auto steps_of = [&](const Path* path) {
    llvm::SmallVector<Term> steps;
    for (; path != common; path = path->before) steps.push_back(path->condition);
    return steps;
  };
  const auto all_of = [&](llvm::ArrayRef<Term> steps) {
    Term result = terms_.truth(true);
    for (const Term step : llvm::reverse(steps)) result = terms_.both(result, step);
    return result;
  };
  const llvm::SmallVector<Term> one = steps_of(first);
  const llvm::SmallVector<Term> other = steps_of(second);
  const bool part_at_once =
      !one.empty() && !other.empty() && one.back() == terms_.negation(other.back());
  const Term is_first = part_at_once ? one.back() : all_of(one);
  const Path* joined = extended(common, terms_.either(all_of(one), all_of(other)));
  return {joined ? joined : common, is_first};
}

Term Paths::only_value(Term term) {
  if (term->kind != Kind::Choice) return term;
  if (--parts_left_ < 0) return nullptr;
  if (const std::optional<bool> taken = known(term->a))
    return only_value(*taken ? term->b : term->c);
  const Term otherwise = only_value(term->c);
  return otherwise && only_value(term->b) == otherwise ? otherwise : nullptr;
}

Term Paths::resolved(const Path* path, Term term) {
  while (term->kind == Kind::Choice) {
    const std::optional<bool> taken = truth(path, term->a);
    if (!taken) break;
    term = *taken ? term->b : term->c;
  }
  // As when one loop fills an array, and another reads it.
  if (is_thorough_ && term->kind == Kind::Choice && term->taints == FromProgram) {
    parts_left_ = max_choice_parts;
    if (const Term only = only_value(term)) return only;
  }
  if (term->kind == Kind::SignExtend && term->a->kind == Kind::Choice)
    return terms_.resize(resolved(path, term->a), term->width, /*is_signed=*/true);
  if (term->kind == Kind::Concat && term->a->is(0) && term->b->kind == Kind::Choice)
    return terms_.resize(resolved(path, term->b), term->width);
  return term;
}

Term Paths::pinned(const Path* path, Term term) {
  term = resolved(path, term);
  move_to(path);
  if (const Term constant = constants_.lookup(term)) return constant;
  if (term->kind == Kind::SignExtend)
    return terms_.resize(pinned(path, term->a), term->width, /*is_signed=*/true);
  if (term->kind == Kind::Concat && term->a->is(0))
    return terms_.resize(pinned(path, term->b), term->width);
  return term;
}

}  // namespace abiparity::symbolic
