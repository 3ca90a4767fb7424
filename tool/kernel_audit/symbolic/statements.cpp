// Control flow: how paths part and meet, and how a run begins and ends.

#include <llvm/ADT/SetOperations.h>
#include <llvm/Support/SaveAndRestore.h>

#include "kernel_audit/symbolic/executor.hpp"

namespace abiparity::symbolic {
namespace {

using code::Op;

template <typename Entries, typename Join>
Entries joined_by_key(Entries& one, Entries& other, Join join) {
  Entries result;
  result.reserve(std::max(one.size(), other.size()));
  auto a = one.begin();
  auto b = other.begin();
  while (a != one.end() || b != other.end()) {
    const bool has_a = a != one.end() && (b == other.end() || a->first <= b->first);
    const bool has_b = b != other.end() && (!has_a || a->first == b->first);
    const auto key = (has_a ? a : b)->first;
    result.emplace_back(key, join(key, has_a ? &a->second : nullptr, has_b ? &b->second : nullptr));
    a += has_a;
    b += has_b;
  }
  return result;
}

/// Whether a loop's test is a step in the search for the command, as against a count of the bytes
/// that the command names.
bool seeks_command(Term test) {
  if (test->all_taints != FromCommand) return false;
  if (test->kind == Kind::Not) return seeks_command(test->a);
  if (test->kind == Kind::And) return seeks_command(test->b) || seeks_command(test->a);
  return test->kind == Kind::Equal || std::max(test->a->high, test->b ? test->b->high : 0) > 0xffff;
}

void find_locals(const code::File& file, const code::Node& node, bool is_changed,
                 std::map<code::Id, bool>& locals) {
  if (node.op == Op::Local) locals[node.detail] |= is_changed;
  for (std::size_t i = 0; i < node.child_count; ++i) {
    find_locals(file, file.child(node, i),
                i == 0 && (node.op == Op::Assign || node.op == Op::Update), locals);
  }
}

}  // namespace

Trace run(World& world, audit::Linker& linker, const Request& request) {
  return Executor(world, linker, request).run();
}

Executor::Executor(World& world, audit::Linker& linker, const Request& request)
    : world_(world),
      terms_(world.terms),
      linker_(linker),
      request_(request),
      paths_(terms_, /*is_thorough=*/request.effort.turns > Effort().turns),
      terms_before_(terms_.size()) {}

Trace Executor::run() {
  trace_.is_cut = terms_.truth(false);
  trace_.assumed = terms_.truth(true);
  state_.path = paths_.start();
  Term result = terms_.constant(declined, 32);
  for (const code::SymbolRef named : request_.handlers) {
    const Node nowhere;
    const audit::KnownFunction* known = audit::known_function(named.name());
    const code::SymbolRef wanted =
        known && known->effect == audit::Effect::CallNative ? request_.native : named;
    const code::SymbolRef handler = linker_.definition(wanted, audit::Reach::Tree);
    Activation outside{handler ? handler : wanted};
    active_ = &outside;
    if (!handler) {
      add_gap(Gap::Kind::NoSource, nowhere, wanted.name(), /*takes_command=*/true);
      result = terms_.constant(0, 32);
      break;
    }
    State served = split(is_declined(result), nowhere);
    std::vector<Argument> arguments(handler->parameter_count);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const TypeRef type = handler.type(handler.file->slots[handler->first_slot + i].type);
      const std::size_t from_end = arguments.size() - i;
      Term value = from_end <= request_.arguments.size()
                       ? request_.arguments[request_.arguments.size() - from_end]
                       : nullptr;
      // The two handlers of a table need not have their parameters in one order.
      const TypeRef shown =
          type->kind == code::Type::Kind::Pointer ? type.type(type->element) : type;
      if (!value)
        value = terms_.read(terms_.source(Origin::State, shown.string(shown->spelling)), 0, 8);
      if (known) value = as_address(*known, value);
      arguments[i] = {terms_.resize(value, width_of(type)), type};
    }
    const Term own = terms_.resize(enter(handler, arguments, nullptr), 32);
    const Term is_served = merge(state_, std::move(served));
    result = terms_.choice(is_served, result, own);
  }
  trace_.returns = is_dead() ? terms_.truth(false) : state_.path->guard;
  trace_.result = result;
  trace_.succeeds = terms_.both(trace_.returns, succeeds(result));
  for (const auto& [id, bytes] : llvm::to_vector(state_.memory)) {
    if (world_[id].kind == Object::Kind::Program) trace_.program[id] = bytes;
    if (world_[id].is_state() && !is_dead()) trace_.state.push_back(written(id));
  }
  llvm::set_subtract(trace_.unreached, made_calls_);
  active_ = nullptr;
  return std::move(trace_);
}

Term Executor::succeeds(Term result) {
  llvm::DenseMap<Term, Term> known;
  const auto of = [&](const auto& self, Term value) -> Term {
    if (request_.may_be_interrupted && value->is_constant() &&
        llvm::is_contained(interruptions, static_cast<std::int32_t>(value->value)))
      return terms_.truth(true);
    if (value->kind != Kind::Choice) return terms_.less(value, terms_.constant(lowest_error, 32));
    if (const Term answer = known.lookup(value)) return answer;
    // `if (!status) status = work();` passes a status on too. `if (!id) id = -ESRCH;` does not.
    const bool is_status = value->a == terms_.is_zero(value->c) &&
                           value->c->taints == FromUnfollowed && !self(self, value->b)->is(0);
    const Term answer = terms_.choice(value->a, self(self, value->b),
                                      is_status ? terms_.truth(false) : self(self, value->c));
    return known[value] = answer;
  };
  return of(of, result);
}

Where Executor::where(const Node& node) const {
  Where place{&file(), node.place.line ? node.place : active_->function->place, active_->frame};
  while (place.file->is_built_in && trace_.frames[place.frame].caller.file)
    place = trace_.frames[place.frame].caller;
  return place;
}

State Executor::split(Term condition, const Node& at) {
  if (is_dead()) return {};
  const Path* holds = paths_.extended(state_.path, condition);
  const Path* fails =
      holds == state_.path ? nullptr : paths_.extended(state_.path, terms_.negation(condition));
  if (condition->all_taints & (FromProgram | FromUnfollowed))
    trace_.branches.emplace_back(&at, condition);
  if (request_.model) {
    trace_.replayed.push_back({Step::Kind::Branch, &at, condition, where(at)});
    (request_.model->holds(condition) ? fails : holds) = nullptr;
  }
  State other;
  if (fails) other = holds ? state_ : std::exchange(state_, {});
  other.path = fails;
  state_.path = holds;
  return other;
}

Term Executor::merge(State& into, State other) {
  if (!other.path) return terms_.truth(false);
  if (!into.path) {
    into = std::move(other);
    return terms_.truth(true);
  }
  const auto [path, is_into] = paths_.merge(into.path, other.path);
  const Term is_first = is_into;
  for (const auto [own, theirs] : llvm::zip(into.registers, other.registers)) {
    if (own == theirs) continue;
    const Term nothing = terms_.uninitialized((own ? own : theirs)->width);
    own = terms_.choice(is_first, own ? own : nothing, theirs ? theirs : nothing);
  }
  if (into.memory != other.memory) {
    into.memory =
        joined_by_key(into.memory, other.memory, [&](ObjectId id, BytesPtr* own, BytesPtr* theirs) {
          const BytesPtr& one = own ? *own : bytes_in({}, id);
          const BytesPtr& another = theirs ? *theirs : bytes_in({}, id);
          if (one == another) return one;
          // Memory that only one path has allocated cannot be reached from the other.
          if (world_[id].kind == Object::Kind::Heap && (!own || !theirs))
            return own ? one : another;
          trace_.steps += one->pieces().size() / 4;
          return Bytes::merged(terms_, is_first, *one, *another);
        });
  }
  if (into.counts != other.counts) {
    into.counts = joined_by_key(into.counts, other.counts,
                                [](auto, std::uint32_t* own, std::uint32_t* theirs) {
                                  return std::max(own ? *own : 0, theirs ? *theirs : 0);
                                });
  }
  into.has_new_constants |= other.has_new_constants;
  into.path = path;
  return terms_.negation(is_first);
}

bool Executor::is_awaited(const Node& node) const {
  if (node.first_label > node.last_label) return false;
  const auto next = active_->waiting.lower_bound(node.first_label);
  return next != active_->waiting.end() && next->first <= node.last_label;
}

Term Executor::block(const Node& node) {
  Term value = nullptr;
  for (std::size_t i = 0; i < node.child_count; ++i) value = evaluate(child(node, i));
  if (!is_dead()) std::fill_n(state_.registers.begin() + node.detail, node.value, nullptr);
  return value;
}

Term Executor::branch(const Node& node) {
  State other = split(test(child(node, 0)), node);
  const Term then = evaluate(child(node, 1));
  std::swap(other, state_);
  const Term otherwise = evaluate(child(node, 2));
  const Term is_otherwise = merge(other, std::move(state_));
  state_ = std::move(other);
  const TypeRef type = type_of(node);
  if (!type || (type->size == 0 && !type->is_aggregate())) return nullptr;
  return terms_.choice(is_otherwise, terms_.resize(otherwise, width_of(type)),
                       terms_.resize(then, width_of(type)));
}

bool Executor::is_open_since(const Path* before, const Path* path) {
  for (; path && before && path->length > before->length; path = path->before) {
    if (path->condition->all_taints != FromCommand) return true;
  }
  return path && path->condition->all_taints != FromCommand && path != before;
}

void Executor::cut_off(State& state, const Node& loop) {
  if (!state.path) return;
  trace_.is_cut = terms_.either(trace_.is_cut, state.path->guard);
  state = {};
  if (!cut_loops_.insert(&loop).second) return;
  audit::walk(file(), loop, [&](const Node& node) {
    const code::SymbolRef callee = audit::callee_of(file(), node);
    if (callee && callee->meets_user) trace_.unreached.insert(&node);
  });
}

void Executor::assume(Term fact) {
  if (is_dead() || fact->is(1)) return;
  trace_.assumed =
      terms_.both(trace_.assumed, terms_.either(terms_.negation(state_.path->guard), fact));
}

void Executor::loop(const Node& node) {
  const std::size_t first_step = trace_.steps;
  const bool is_endless = child(node, 0).op == Op::Integer;
  State done;
  unsigned open_turns = 0;
  const Path* last_path = state_.path;
  const llvm::SaveAndRestore depth(open_loops_, open_loops_ + 1);
  for (bool tests = node.detail == 0; !trace_.is_exhausted; tests = true) {
    bool is_open = is_endless && is_open_since(last_path, state_.path);
    if (tests && !is_dead()) {
      const Term condition = test(child(node, 0));
      State leaving = split(condition, node);
      is_open |= !condition->is_constant() && !seeks_command(condition) &&
                 (leaving.path || request_.model);
      merge(done, std::move(leaving));
    }
    last_path = state_.path;
    if (is_open && ++open_turns > request_.effort.turns && !request_.model) cut_off(state_, node);
    if (is_dead() && !is_awaited(child(node, 1))) break;
    if (!is_dead() && trace_.steps - first_step > request_.effort.loop_steps) {
      if (open_turns > 0 && !request_.model) {
        cut_off(state_, node);
      } else {
        summarize_loop(node);
      }
      break;
    }
    const bool was_dead = is_dead();
    evaluate(child(node, 1));
    evaluate(child(node, 2));
    // A label after the loop can have its number among those within it, and so seem to be awaited.
    if (was_dead && is_dead()) break;
  }
  merge(done, std::move(state_));
  state_ = std::move(done);
}

void Executor::summarize_loop(const Node& node) {
  std::map<code::Id, bool> locals;
  find_locals(file(), node, false, locals);
  std::vector<Argument> arguments;
  for (const auto& [slot, is_changed] : locals) {
    const Place place = locate({.op = Op::Local, .detail = slot});
    const Term value = place.address ? place.address : state_.registers[slot];
    if (value) arguments.push_back({value, {}, place.address ? place.type : TypeRef()});
  }
  const std::string name = "the loop in " + active_->function.name();
  const Term outcome =
      unfollowed_call(node, {.callee = terms_.source(Origin::Unfollowed, name), .name = name},
                      arguments, /*writes=*/false);
  for (const auto& [slot, is_changed] : locals) {
    Term& value = state_.registers[slot];
    if (is_changed && value)
      value = terms_.resize(terms_.read(outcome->a, 8 * (slot + 1), 8), value->width);
  }
}

void Executor::select(const Node& node) {
  if (!is_dead()) {
    const TypeRef type = type_of(child(node, 0));
    const Term value = evaluate(child(node, 0));
    std::optional<Decision> decision = Decision{where(node), false, node.place.line};
    for (std::size_t i = node.child_count; i-- > 2 && !is_dead();) {
      const Node& entry = child(node, i);
      const Term lowest = terms_.constant(child(entry, 0).value, value->width);
      const Term highest = terms_.constant(child(entry, 1).value, value->width);
      note_comparison(node, value, lowest, child(entry, 0), true);
      if (highest != lowest) note_comparison(node, value, highest, child(entry, 1), true);
      const Term is_outside = terms_.less(terms_.binary(Kind::Subtract, highest, lowest),
                                          terms_.binary(Kind::Subtract, value, lowest));
      const Term matches =
          highest == lowest ? terms_.equal(value, lowest) : terms_.negation(is_outside);
      if (matches->is(0) && !request_.model) continue;
      if (matches->is(1)) decision = {where(entry), true, node.place.line};
      State taken = split(terms_.negation(matches), entry);
      jump(entry.detail, std::move(taken));
    }
    note_sign(node, value, type);
    watch(node, decision->where.place.line, decision);
    jump(node.detail, std::exchange(state_, {}));
  }
  evaluate(child(node, 1));
}

void Executor::jump(code::Id label, State state) {
  if (state.path) merge(active_->waiting[label], std::move(state));
}

/// Code that tests what an unfollowed call returned, and at once passes it on, has met an error.
Term Executor::as_status(Term value) {
  const Term status = value->kind == Kind::SignExtend ? value->a : value;
  if (status->kind != Kind::Read || status->width < 32 || status->taints != FromUnfollowed)
    return value;
  const Term last = state_.path->condition;
  if (last != terms_.negation(terms_.is_zero(status)) && last != terms_.is_negative(status))
    return value;
  const Term error = failure(status);
  assume(terms_.equal(status, error));
  return terms_.resize(error, value->width, /*is_signed=*/true);
}

void Executor::leave(const Node& node) {
  const Node& source = child(node, 0);
  Term value = evaluate(source);
  if (is_dead()) return;
  const TypeRef type = type_of(source);
  if (type && type->is_aggregate() && active_->result_address) {
    copy(active_->result_address, value, terms_.constant(type->size), node);
  } else if (type && type->size > 0) {
    if (type->is_signed) value = as_status(value);
    state_.registers.back() = terms_.resize(value, 64, type->is_signed);
  }
  merge(active_->returned, std::exchange(state_, {}));
}

}  // namespace abiparity::symbolic
