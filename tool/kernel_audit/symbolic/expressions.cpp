// The value of each kind of node.

#include <llvm/ADT/StableHashing.h>

#include "kernel_audit/symbolic/executor.hpp"

namespace abiparity::symbolic {
namespace {

using code::Op;
using code::Operator;
using TypeKind = code::Type::Kind;

Kind kind_of(Operator arithmetic, bool is_signed) {
  constexpr Kind kinds[][2] = {{Kind::Add, Kind::Add},
                               {Kind::Subtract, Kind::Subtract},
                               {Kind::Multiply, Kind::Multiply},
                               {Kind::Divide, Kind::SignedDivide},
                               {Kind::Remainder, Kind::SignedRemainder},
                               {Kind::ShiftLeft, Kind::ShiftLeft},
                               {Kind::ShiftRight, Kind::SignedShiftRight},
                               {Kind::BitAnd, Kind::BitAnd},
                               {Kind::BitOr, Kind::BitOr},
                               {Kind::BitXor, Kind::BitXor}};
  return kinds[static_cast<int>(arithmetic)][is_signed];
}

}  // namespace

Term Executor::evaluate(const Node& node) {
  const auto nothing = [&] { return terms_.constant(0, width_of(type_of(node))); };
  if (is_absent(node) || trace_.is_exhausted || (is_dead() && !is_awaited(node))) return nothing();
  if (++trace_.steps + (terms_.size() - terms_before_) > request_.effort.steps ||
      terms_.is_full()) {
    add_gap(Gap::Kind::Steps, node, "");
    trace_.is_exhausted = true;
    state_ = {};
    return nothing();
  }
  Term value = nullptr;
  switch (node.op) {
    case Op::Integer:
      if (node.detail) note_measure(node);
      return terms_.constant(node.value, width_of(type_of(node)));
    case Op::Function:
      return address_of({&file(), &file().symbols[node.detail]});
    case Op::Address: {
      const Place place = locate(child(node, 0));
      if (place.type) note_array(place.address, place.type);
      value = place.address;
      break;
    }
    case Op::Load:
      value = load(locate(child(node, 0)), node);
      break;
    case Op::Cast:
      return cast(node);
    case Op::Binary: {
      const std::size_t flattened = trace_.flattened.size();
      const Term left = evaluate(child(node, 0));
      const bool flattens = trace_.flattened.size() > flattened && child(node, 0).op == Op::Cast;
      const Term right = evaluate(child(node, 1));
      // `(char *)header + 16` only finds what follows a record, but a loop may walk through one.
      if (flattens && open_loops_ == 0 && right && right->is_constant() &&
          audit::uncast(file(), child(node, 0)).op == Op::Load)
        trace_.flattened.pop_back();
      note_measure(node, left, right);
      if (!is_dead())
        value = arithmetic(node, left, type_of(child(node, 0)), right, type_of(child(node, 1)));
      break;
    }
    case Op::Overflows:
      value = overflows(node);
      break;
    case Op::Not:
    case Op::And:
    case Op::Or:
      value = test(node);
      break;
    case Op::If:
      value = branch(node);
      break;
    case Op::Assign: {
      value = evaluate(child(node, 1));
      const Place place = locate(child(node, 0));
      value = place.type && place.type->is_aggregate()
                  ? value
                  : convert(value, type_of(child(node, 1)), place.type);
      assign(place, value, node);
      break;
    }
    case Op::Update:
      value = update(node);
      break;
    case Op::Initialize:
      initialize(node);
      break;
    case Op::Call:
      value = call(node);
      break;
    case Op::Block:
      value = block(node);
      break;
    case Op::Loop:
      loop(node);
      break;
    case Op::Switch:
      select(node);
      break;
    case Op::Label:
      if (auto waiting = active_->waiting.extract(node.detail)) {
        merge(waiting.mapped(), std::move(state_));
        state_ = std::move(waiting.mapped());
      }
      break;
    case Op::Goto:
      for (const auto& [slot, content] :
           llvm::enumerate(llvm::MutableArrayRef(state_.registers).drop_back())) {
        const code::Slot& declared = file().slots[active_->function->first_slot + slot];
        if (content && file().types[declared.type].is_signed) content = as_status(content);
      }
      jump(node.detail, std::exchange(state_, {}));
      break;
    case Op::Return:
      leave(node);
      break;
    case Op::Unreachable:
      state_ = {};
      break;
    default: {
      Term key = terms_.constant(&node - file().nodes.data());
      for (std::size_t i = 0; i < node.child_count; ++i)
        key = terms_.pair(key, evaluate(child(node, i)));
      value = terms_.read(terms_.source(Origin::Computed, active_->function.name(), key), 0, 8);
    }
  }
  if (!value) return nothing();
  // A block of statements has no type, and hands on the value of its last.
  return node.type ? terms_.resize(value, width_of(type_of(node))) : value;
}

Term Executor::test(const Node& node) {
  if (node.op == Op::Not) return terms_.negation(test(child(node, 0)));
  if (node.op == Op::And || node.op == Op::Or) {
    const bool is_or = node.op == Op::Or;
    const Term first = test(child(node, 0));
    State settled = split(is_or ? terms_.negation(first) : first, node);
    const bool is_reached = !is_dead();
    const Term second = test(child(node, 1));
    merge(state_, std::move(settled));
    if (!is_reached) return terms_.truth(is_or);
    return is_or ? terms_.either(first, second) : terms_.both(first, second);
  }
  const Term value = evaluate(node);
  if (value->all_taints & FromCommand) trace_.command_tests.insert(&node);
  if (value->kind == Kind::Read && !value->all_taints && is_pointer(type_of(node)))
    trace_.tested_pointers.insert(value);
  if (value->is_constant() && node.op != Op::Integer) watch(node, value->value != 0);
  return terms_.negation(terms_.is_zero(value));
}

Term Executor::convert(Term value, TypeRef from, TypeRef to) {
  // A compiler copies a bool's byte as it is.
  if (to && to->kind == TypeKind::Bool && (!from || from->kind != TypeKind::Bool))
    return terms_.resize(terms_.negation(terms_.is_zero(value)), 8);
  return terms_.resize(value, width_of(to), from && from->is_signed);
}

code::TypeRef Executor::measured_by(const Node& node) const {
  if (node.op != Op::Integer || !node.detail || request_.effort.appetite == Appetite::Dispatch)
    return {};
  const code::NamedConstant& constant = file().constants[node.detail];
  return constant.is_ioctl ? TypeRef() : active_->function.type(constant.measured);
}

void Executor::note_measure(const Node& node, Term length) {
  const TypeRef type = measured_by(node);
  if (is_dead() || !type || !type->is_public || !type->is_wide || node.value != type->size) return;
  const auto known = llvm::find_if(trace_.measures, [&](const Measure& it) {
    return it.view.type.entry == type.entry && it.length == length;
  });
  if (known == trace_.measures.end())
    trace_.measures.push_back(
        {{.type = type, .is_accessed = true, .guard = state_.path->guard, .where = where(node)},
         length});
}

/// What is added to a program's address says what lies there.
void Executor::note_measure(const Node& operation, Term left, Term right) {
  for (const auto& [side, other] : {std::pair(0, right), std::pair(1, left)}) {
    const Node& amount = child(operation, side);
    const TypeRef type = measured_by(amount);
    if (!type || is_dead() || !(other->taints & FromProgram)) continue;
    const TypeRef holder = type_of(child(operation, 1 - side));
    if (operation.arithmetic != Operator::Add) {
      note_measure(amount, other);
    } else if (holder->is_user_address || (type->is_public && other->taints & FromArgument)) {
      note_view({terms_.resize(other, 64), 0, type, {}, true}, /*is_accessed=*/true, operation);
    }
  }
}

/// Plain bytes of the program's that go by the size of a long, a pointer or a bitmap are one.
void Executor::note_longs(const Node& call, llvm::ArrayRef<Argument> arguments) {
  if (arguments.empty()) return;
  const Node& size = audit::uncast(file(), child(call, arguments.size()));
  const TypeRef type = measured_by(size);
  if (!type || size.value != type->size) return;
  const bool is_bitmap = type->count_formula != 0;
  if (!is_bitmap && type->width != code::Type::Width::Long && !is_pointer(type)) return;
  const auto is_typed = [&](const Argument& it) {
    if (!it.pointee || (is_bitmap && it.pointee->width == code::Type::Width::Long)) return false;
    return it.pointee->kind != code::Type::Kind::Array || it.pointee->is_wide;
  };
  if (llvm::any_of(arguments, is_typed)) return;
  for (const Argument& it : arguments) {
    if (it.type && it.type->is_user_address)
      note_view({it.value, 0, type, {}, true}, /*is_accessed=*/true, call);
  }
}

Term Executor::cast(const Node& node) {
  const TypeRef from = type_of(child(node, 0));
  const TypeRef to = type_of(node);
  const std::size_t flattened = trace_.flattened.size();
  const Term value = evaluate(child(node, 0));
  if (is_pointer(from) && to && to->size == 8 && !is_dead()) {
    const TypeRef pointee = from.type(from->element);
    const TypeRef taken_for = is_pointer(to) ? to.type(to->element) : TypeRef();
    // `(struct entry *)((char *)entry + step)` only finds the next record.
    if (trace_.flattened.size() > flattened && taken_for && taken_for->is_record() &&
        child(node, 0).op == Op::Binary)
      trace_.flattened.pop_back();
    if (pointee && (!is_pointer(to) || to->element != from->element) &&
        (pointee->is_record() || pointee->is_wide)) {
      const Node& operand = child(node, 0);
      // An array says more than a pointer to its first element.
      const TypeRef whole = operand.op == Op::Address ? type_of(child(operand, 0)) : pointee;
      const bool is_users = from->is_user_address || (to->is_user_address && pointee->is_public &&
                                                      value->taints & FromProgram);
      note_view({value, 0, whole && whole->size > 0 ? whole : pointee, {}, is_users},
                /*is_accessed=*/false, node);
      if (!is_users && taken_for && taken_for->kind == code::Type::Kind::Integer)
        note_flattened(pointee, node);
    }
    if (pointee && pointee->is_record() && !is_pointer(to) && !from->is_user_address &&
        !(value->taints & FromProgram) && !value->is_constant()) {
      trace_.handles.insert(value);
    }
  }
  // On a 32-bit kernel this is where the sign is extended.
  if (to && to->size == 8 && to->is_signed && to->width == code::Type::Width::Fixed)
    note_sign(audit::uncast(file(), node), value, from);
  if (to && to->is_user_address && value->taints & FromProgram) trace_.addresses.insert(value);
  return convert(value, from, to);
}

void Executor::note_sign(const Node& at, Term value, TypeRef type) {
  // The kernel's helpers take a bit's number as a long, although it is never negative.
  if (active_->function->is_library && at.arithmetic < Operator::Less) return;
  if (value->taints & FromArgument && type && type->is_signed && type->size == 8 &&
      type->width != code::Type::Width::Fixed) {
    trace_.taken_as_signed.try_emplace(value, where(at));
  }
}

void Executor::note_comparison(const Node& at, Term term, Term number, const Node& spelled,
                               bool is_equality) {
  if (!(term->taints & (FromProgram | FromCommand))) return;
  if (term->taints & FromCommand) trace_.command_tests.insert(&at);
  const Node* bare = &audit::uncast(file(), spelled);
  const bool is_named = bare->op == Op::Integer && bare->detail;
  trace_.comparisons.push_back(
      {term, number,
       is_named ? code::ConstantRef{&file(), &file().constants[bare->detail]} : code::ConstantRef{},
       is_equality, where(at)});
}

void Executor::watch(const Node& node, std::uint64_t outcome, std::optional<Decision> decision) {
  if (!request_.watched || !request_.watched->contains(&node)) return;
  trace_.course = llvm::stable_hash_combine(trace_.course, &node - file().nodes.data(), outcome);
  if (decision) trace_.decisions.push_back(*decision);
}

/// Code that was not given the command cannot decline it.
Term Executor::is_declined(Term result) {
  return terms_.map_choices(result, [&](Term value) {
    if (value->kind == Kind::SignExtend) return is_declined(value->a);
    const bool may =
        value->is_constant() || (value->kind == Kind::Read && answers_.contains(value->a));
    return may ? terms_.equal(value, terms_.constant(declined, value->width)) : terms_.truth(false);
  });
}

bool is_part_of_command(Term term) {
  const auto is_tainted = [](Term it) { return it && it->taints & FromCommand; };
  if (!is_tainted(term) || term->is_array() || term->width == 1) return false;
  if (term->kind == Kind::Read) return term->a->origin() == Origin::Command;
  if (term->kind == Kind::Choice)
    return is_part_of_command(is_tainted(term->b) ? term->b : term->c);
  return is_part_of_command(is_tainted(term->a) ? term->a : term->b);
}

Term Executor::compare(const Node& node, Term left, Term right, bool is_signed) {
  const bool is_equality = node.arithmetic <= Operator::NotEqual;
  if (right->is_constant()) note_comparison(node, left, right, child(node, 1), is_equality);
  if (left->is_constant()) note_comparison(node, right, left, child(node, 0), is_equality);
  for (const auto& [own, other] : {std::pair(left, right), std::pair(right, left)}) {
    if (!is_equality) break;
    if (own->taints & FromProgram &&
        (other->taints == FromAddress || trace_.handles.contains(other)))
      trace_.taken_as_handles.push_back({own, other, {}, true, where(node)});
    if (is_part_of_command(own) && !other->constants && !(other->taints & FromCommand))
      add_gap(Gap::Kind::Comparison, node, "", /*takes_command=*/true);
  }
  // Two pointers into one object are compared by their offsets, which cannot wrap.
  if (!is_equality && left->taints & right->taints & FromAddress) {
    left = terms_.binary(Kind::Subtract, left, right);
    right = terms_.constant(0, left->width);
    is_signed = true;
  }
  const Kind less = is_signed ? Kind::SignedLess : Kind::Less;
  switch (node.arithmetic) {
    case Operator::Less:
      return terms_.binary(less, left, right);
    case Operator::LessEqual:
      return terms_.negation(terms_.binary(less, right, left));
    case Operator::Greater:
      return terms_.binary(less, right, left);
    case Operator::GreaterEqual:
      return terms_.negation(terms_.binary(less, left, right));
    default:
      break;
  }
  const bool tests_refusal = right->width >= 32 && right == terms_.constant(declined, right->width);
  const Term equal = tests_refusal ? is_declined(left) : terms_.equal(left, right);
  if (equal->is_constant()) watch(node, equal->value, Decision{where(node), equal->is(1)});
  return node.arithmetic == Operator::Equal ? equal : terms_.negation(equal);
}

Term Executor::arithmetic(const Node& node, Term left, TypeRef left_type, Term right,
                          TypeRef right_type) {
  const bool is_signed = left_type && left_type->is_signed;
  note_sign(node, left, left_type);
  note_sign(node, right, right_type);
  right = terms_.resize(right, left->width, right_type && right_type->is_signed);
  if (node.arithmetic >= Operator::Equal) return compare(node, left, right, is_signed);
  if (node.value)
    right = terms_.binary(Kind::Multiply, right, terms_.constant(node.value, right->width));
  return terms_.binary(kind_of(node.arithmetic, is_signed), left, right);
}

Term Executor::overflows(const Node& node) {
  const TypeRef type = active_->function.type(node.detail);
  const auto operand = [&](std::size_t index) {
    return terms_.resize(evaluate(child(node, index)), 64, type_of(child(node, index))->is_signed);
  };
  const Term a = operand(0);
  const Term b = operand(1);
  const Term result = terms_.binary(kind_of(node.arithmetic, false), a, b);
  if (type->size < 8)
    return terms_.unequal(
        result, terms_.resize(terms_.resize(result, width_of(type)), 64, type->is_signed));
  if (node.arithmetic == Operator::Multiply) {
    if (!type->is_signed && (b->high == 0 || a->high <= ~0ULL / b->high))
      return terms_.truth(false);
    const auto [number, other] = a->is_constant() ? std::pair(a, b) : std::pair(b, a);
    if (!type->is_signed && number->is_constant())
      return terms_.less(terms_.constant(~0ULL / std::max<std::uint64_t>(number->value, 1)), other);
    return terms_.both(
        terms_.negation(terms_.is_zero(b)),
        terms_.unequal(terms_.binary(kind_of(Operator::Divide, type->is_signed), result, b), a));
  }
  const bool is_sum = node.arithmetic == Operator::Add;
  if (!type->is_signed) return is_sum ? terms_.less(result, a) : terms_.less(a, b);
  return terms_.is_negative(terms_.binary(Kind::BitAnd, terms_.binary(Kind::BitXor, result, a),
                                          terms_.binary(Kind::BitXor, is_sum ? result : a, b)));
}

Term Executor::update(const Node& node) {
  const Term operand = evaluate(child(node, 1));
  const Place place = locate(child(node, 0));
  const Term old = load(place, node);
  if (is_dead()) return nullptr;
  // Clang has converted the right side to the type in which the operation is done.
  const TypeRef right_type = type_of(child(node, 1));
  const bool is_shift =
      node.arithmetic == Operator::ShiftLeft || node.arithmetic == Operator::ShiftRight;
  const TypeRef type = is_shift || is_pointer(place.type) || right_type->size < place.type->size
                           ? place.type
                           : right_type;
  const Term result = arithmetic(node, convert(old, place.type, type), type, operand, right_type);
  const Term value = convert(result, type, place.type);
  assign(place, value, node);
  return node.detail ? old : value;
}

}  // namespace abiparity::symbolic
