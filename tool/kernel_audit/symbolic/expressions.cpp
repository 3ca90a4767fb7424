// The value of each kind of node, and the places that expressions designate.

#include <llvm/ADT/StableHashing.h>

#include "kernel_audit/symbolic/executor.hpp"

namespace abiparity::symbolic {
namespace {

using code::Op;
using code::Operator;
using TypeKind = code::Type::Kind;

/// An index that is not known chooses among the elements of arrays up to these lengths.
constexpr std::uint64_t max_split_table = 512;
constexpr std::uint64_t max_split_own = 64;
constexpr std::uint64_t max_split_state = 8;

bool is_pointer(code::TypeRef type) { return type && type->kind == TypeKind::Pointer; }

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

/// The bytes that a bit-field lies in, and its lowest bit in the number that they make.
std::pair<unsigned, unsigned> window_of(const code::Field& field, bool is_big_endian) {
  const unsigned skipped = field.bit_offset % 8;
  const unsigned bytes = std::min((skipped + field.bit_width + 7) / 8, 8U);
  return {bytes, is_big_endian ? bytes * 8 - skipped - field.bit_width : skipped};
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
      return terms_.constant(node.value, width_of(type_of(node)));
    case Op::Function:
      return address_of({&file(), &file().symbols[node.detail]});
    case Op::Address:
      value = locate(child(node, 0)).address;
      break;
    case Op::Load:
      value = load(locate(child(node, 0)), node);
      break;
    case Op::Cast:
      return cast(node);
    case Op::Binary: {
      const Term left = evaluate(child(node, 0));
      const Term right = evaluate(child(node, 1));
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
  if (value->is_constant() && node.op != Op::Integer) watch(node, value->value != 0);
  return terms_.negation(terms_.is_zero(value));
}

Term Executor::convert(Term value, TypeRef from, TypeRef to) {
  if (to && to->kind == TypeKind::Bool)
    return terms_.resize(terms_.negation(terms_.is_zero(value)), 8);
  return terms_.resize(value, width_of(to), from && from->is_signed);
}

Term Executor::cast(const Node& node) {
  const TypeRef from = type_of(child(node, 0));
  const TypeRef to = type_of(node);
  const Term value = evaluate(child(node, 0));
  if (is_pointer(from) && to && to->size == 8 && !is_dead()) {
    const TypeRef pointee = from.type(from->element);
    if (pointee && (!is_pointer(to) || to->element != from->element) &&
        (pointee->is_record() || pointee->is_wide)) {
      const Node& operand = child(node, 0);
      // An array says more than a pointer to its first element.
      const TypeRef whole = operand.op == Op::Address ? type_of(child(operand, 0)) : pointee;
      note_view({value, 0, whole && whole->size > 0 ? whole : pointee, {}, from->is_user_address},
                /*is_accessed=*/false, node);
    }
    if (pointee && pointee->is_record() && !is_pointer(to) && !from->is_user_address &&
        !(value->taints & FromProgram) && !value->is_constant()) {
      trace_.handles.insert(value);
    }
  }
  if (to && to->is_user_address && value->taints & FromProgram) trace_.addresses.insert(value);
  return convert(value, from, to);
}

void Executor::note_sign(const Node& at, Term value, TypeRef type) {
  if (value->taints & FromArgument && type && type->is_signed && type->size == 8 &&
      type->width != code::Type::Width::Fixed) {
    trace_.taken_as_signed.try_emplace(value, where(at));
  }
}

void Executor::note_comparison(const Node& at, Term term, Term number, const Node& spelled,
                               bool is_equality) {
  if (!(term->taints & (FromProgram | FromCommand))) return;
  if (term->taints & FromCommand) trace_.command_tests.insert(&at);
  const Node* bare = &spelled;
  while (bare->op == Op::Cast) bare = &child(*bare, 0);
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

Term Executor::compare(const Node& node, Term left, Term right, bool is_signed) {
  const bool is_equality = node.arithmetic <= Operator::NotEqual;
  if (right->is_constant()) note_comparison(node, left, right, child(node, 1), is_equality);
  if (left->is_constant()) note_comparison(node, right, left, child(node, 0), is_equality);
  for (const auto& [own, other] : {std::pair(left, right), std::pair(right, left)}) {
    if (!is_equality) break;
    if (own->taints & FromProgram &&
        (other->taints == FromAddress || trace_.handles.contains(other)))
      trace_.taken_as_handles.push_back({own, other, {}, true, where(node)});
    if (own->taints & FromCommand && !other->constants && !(other->taints & FromCommand))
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

void Executor::initialize(const Node& node) {
  const Place whole = locate(child(node, 0));
  if (!whole.address) {
    const Term value =
        node.child_count > 1 ? evaluate(child(child(node, 1), 0)) : terms_.constant(0);
    return assign(whole, terms_.resize(value, width_of(whole.type)), node);
  }
  fill(whole.address, terms_.constant(0, 8), terms_.constant(whole.type->size), node);
  for (std::size_t i = 1; i < node.child_count; ++i) {
    const Node& item = child(node, i);
    const code::FieldRef field =
        item.detail ? code::FieldRef{&file(), &file().fields[item.detail]} : code::FieldRef{};
    const Term value = evaluate(child(item, 0));
    assign({terms_.add(whole.address, item.value), 0, type_of(child(item, 0)), field}, value, item);
  }
}

Term Executor::address_of(code::SymbolRef symbol) {
  if (symbol->is_function) return world_[world_.object_of(symbol, Object::Kind::Function)].address;
  const TypeRef type = symbol.type(symbol->type);
  const bool is_table = type && type->kind == TypeKind::Array && symbol->is_constant;
  if (is_table && !symbol->body && request_.followed &&
      request_.followed->contains(active_->function.name())) {
    if (const code::SymbolRef defined = linker_.definition(symbol, audit::Reach::Module))
      symbol = defined;
  }
  const bool is_known = symbol->is_constant && symbol->body;
  const ObjectId id = world_.object_of(symbol, Object::Kind::Global);
  Object& object = world_[id];
  if (is_table && is_known && !llvm::is_contained(trace_.tables, symbol))
    trace_.tables.push_back(symbol);
  if (!is_known || object.kind == Object::Kind::Constant) return object.address;

  object.kind = Object::Kind::Constant;
  object.symbol = symbol;
  object.type = symbol.type(symbol->type);
  State outer = std::exchange(state_, {paths_.start()});
  const std::size_t steps = std::exchange(trace_.steps, 0);
  constant_value({symbol.file, &symbol.file->nodes[symbol->body]});
  object.initial = bytes_in(state_, id);
  state_ = std::move(outer);
  trace_.steps = steps;
  return object.address;
}

/// Of a node that needs no function around it.
Term Executor::constant_value(code::NodeRef node) {
  Activation outside{{node.file, node.file->symbols.data()}, active_->frame};
  Activation* const inside = std::exchange(active_, &outside);
  const std::size_t steps = trace_.replayed.size();
  const Term value = evaluate(*node);
  trace_.replayed.resize(steps);
  active_ = inside;
  return value;
}

Term Executor::one_of(llvm::ArrayRef<Term> values, llvm::StringRef selector) {
  const Term chosen = terms_.read(terms_.source(Origin::State, ("which " + selector).str()), 0, 1);
  Term result = values.front();
  for (std::size_t i = 1; i < values.size(); ++i)
    result = terms_.choice(terms_.equal(chosen, terms_.constant(i, 8)), values[i], result);
  return result;
}

Executor::Place Executor::element(const Node& node) {
  const Place array = locate(child(node, 0));
  const TypeRef index_type = type_of(child(node, 1));
  const Term given = evaluate(child(node, 1));
  const TypeRef type = type_of(node);
  if (is_dead() || !array.address) return {terms_.constant(0), 0, type};
  const Term index =
      terms_.resize(paths_.pinned(state_.path, given), 64, index_type && index_type->is_signed);
  const auto at = [&](Term position) {
    return terms_.add(array.address,
                      terms_.binary(Kind::Multiply, position, terms_.constant(type->size)));
  };
  if (index->taints & FromCommand) trace_.command_tests.insert(&node);
  if (index->is_constant()) watch(node, index->value, Decision{where(node), true, true});
  if (index->constants || !(array.address->taints & FromAddress))
    return {at(index), 0, type, {}, array.is_users};

  const Targets found = targets(array.address);
  const Object& holder = world_[found.front().object];
  const std::uint64_t count = holder.kind == Object::Kind::Constant && array.type->count == 0
                                  ? holder.type->count
                                  : array.type->count;
  const std::uint64_t limit = holder.kind == Object::Kind::Constant ? max_split_table
                              : holder.is_state() && !exchanged_.contains(found.front().object)
                                  ? max_split_state
                                  : max_split_own;
  const std::uint64_t last = std::min(count - 1, index->high);
  if (count == 0 || last >= limit) return {at(index), 0, type, {}, array.is_users};
  Term address = at(terms_.constant(last));
  for (std::uint64_t i = last; i-- > 0;) {
    const Term position = terms_.constant(i);
    address = terms_.choice(terms_.equal(index, position), at(position), address);
  }
  return {address, 0, type};
}

Executor::Place Executor::locate(const Node& node) {
  const TypeRef type = type_of(node);
  switch (node.op) {
    case Op::Local: {
      const code::Slot& slot = file().slots[active_->function->first_slot + node.detail];
      const TypeRef declared = active_->function.type(slot.type);
      if (!slot.is_in_memory) return {nullptr, node.detail, declared};
      Object& object = world_[world_.private_object(Object::Kind::Local, &slot, active_->instance)];
      object.type = declared;
      return {object.address, 0, declared};
    }
    case Op::Global: {
      const code::SymbolRef symbol{&file(), &file().symbols[node.detail]};
      return {address_of(symbol), 0, symbol->body || !type ? symbol.type(symbol->type) : type};
    }
    case Op::Member: {
      const code::FieldRef field{&file(), &file().fields[node.detail]};
      const Place holder = locate(child(node, 0));
      const Term address = terms_.add(holder.address ? holder.address : terms_.constant(0),
                                      static_cast<std::int64_t>(field->bit_offset / 8));
      const TypeRef member = field.type(field->type);
      const Place place{address, 0, member, field, holder.is_users};
      if (field.type(field->record)->kind == TypeKind::Union)
        note_view(place, /*is_accessed=*/true, node);
      return place;
    }
    case Op::Index:
      return element(node);
    default: {
      const TypeRef pointer = type_of(child(node, 0));
      const Term address = terms_.resize(evaluate(child(node, 0)), 64);
      const Place place{address, 0, type, {}, pointer && pointer->is_user_address};
      if (type && (type->is_record() || type->is_wide))
        note_view(place, /*is_accessed=*/true, node);
      return place;
    }
  }
}

Term Executor::load(const Place& place, const Node& at) {
  const unsigned width = width_of(place.type);
  if (is_dead()) return terms_.constant(0, width);
  if (!place.address) {
    const Term value = state_.registers[place.slot];
    return value ? paths_.resolved(state_.path, value) : terms_.uninitialized(width);
  }
  if (!place.type || place.type->is_aggregate() || place.type->is_function) return place.address;
  const code::FieldRef field = place.field;
  if (field && field->notes_width) {
    trace_.asks_width = true;
    return terms_.constant(!request_.caller.empty(), width);
  }
  Term value = nullptr;
  if (field && field->bit_width) {
    const auto [bytes, first_bit] = window_of(*field, terms_.is_big_endian());
    const Term bits = terms_.extract(load(place.address, bytes, at), first_bit,
                                     std::min(field->bit_width, bytes * 8 - first_bit));
    value = terms_.resize(bits, width, place.type->is_signed);
  } else {
    value = load(place.address, width / 8, at);
  }
  value = paths_.resolved(state_.path, value);
  if (value->taints & FromProgram) trace_.loaded.insert(value);
  if (!field || value->constants || value->taints & (FromAddress | FromProgram)) return value;
  if (const auto fixed = request_.fixed_member ? request_.fixed_member(field) : std::nullopt) {
    llvm::SmallVector<Term> values;
    for (const code::NodeRef node : *fixed)
      values.push_back(terms_.resize(constant_value(node), width));
    const TypeRef record = field.type(field->record);
    return values.empty() ? terms_.constant(0, width)
                          : one_of(values, record.string(record->record_name));
  }
  if (is_pointer(place.type)) members_[value] = field;
  return value;
}

void Executor::assign(const Place& place, Term value, const Node& at) {
  if (is_dead() || !place.type) return;
  if (place.type->is_aggregate())
    return copy(place.address, value, terms_.constant(place.type->size), at);
  const code::FieldRef field = place.field;
  if (field && field->notes_width) return;
  if (place.type->is_user_address && !value->is_constant()) user_pointers_.insert(value);
  if (request_.model) {
    Step step{Step::Kind::Store, &at, value, where(at), field ? field.name() : ""};
    if (place.address) {
      const Target target = targets(place.address).front();
      step.target = {target.object, target.offset};
    }
    trace_.replayed.push_back(std::move(step));
  }
  if (!place.address) {
    state_.registers[place.slot] = value;
    return;
  }
  if (!(place.address->taints & FromPrivateAddress)) note_sign(at, value, place.type);
  if (field && field->bit_width) {
    const auto [bytes, first_bit] = window_of(*field, terms_.is_big_endian());
    const Term old = load(place.address, bytes, at);
    const unsigned end = std::min(first_bit + field->bit_width, bytes * 8);
    value = terms_.resize(value, end - first_bit);
    if (first_bit > 0) value = terms_.concat(value, terms_.extract(old, 0, first_bit));
    if (end < bytes * 8) value = terms_.concat(terms_.extract(old, end, bytes * 8 - end), value);
  }
  store(place.address, value, at);
}

}  // namespace abiparity::symbolic
