// The places that expressions designate, and what loading and assigning them does.

#include "kernel_audit/symbolic/executor.hpp"

namespace abiparity::symbolic {
namespace {

using code::Op;
using TypeKind = code::Type::Kind;

/// An index that is not known chooses among the elements of arrays up to these lengths.
constexpr std::uint64_t max_split_table = 512;
constexpr std::uint64_t max_split_own = 64;
constexpr std::uint64_t max_split_state = 8;

/// The bytes that a bit-field lies in, and its lowest bit in the number that they make.
std::pair<unsigned, unsigned> bits_of(const code::Field& field, bool is_big_endian) {
  const unsigned skipped = field.bit_offset % 8;
  const unsigned bytes = std::min((skipped + field.bit_width + 7) / 8, 8U);
  return {bytes, is_big_endian ? bytes * 8 - skipped - field.bit_width : skipped};
}

}  // namespace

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
  const bool is_table = type && type->kind == TypeKind::Array;
  const bool is_outside_functions = active_->function.entry == file().symbols.data();
  // Only the definition tells whether a table without `const` is ever written.
  if (is_table && !symbol->body && (symbol->is_constant || type.type(type->element)->is_record()) &&
      request_.followed &&
      (is_outside_functions || request_.followed->contains(active_->function.name()))) {
    const audit::Reach reach =
        request_.followed->contains(symbol.name()) ? audit::Reach::Tree : audit::Reach::Module;
    if (const code::SymbolRef defined = linker_.definition(symbol, reach)) symbol = defined;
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

/// Finds the definition of a constant table of functions that another file has.
void Executor::define_table(Term address) {
  const Term start = address->kind == Kind::Add ? address->a : address;
  if (start->kind != Kind::Address) return;
  const Object& object = world_[world_.object_at(start)];
  if (object.kind != Object::Kind::Global || !object.symbol->is_constant || !request_.followed ||
      !request_.followed->contains(active_->function.name()))
    return;
  if (const code::SymbolRef defined = linker_.definition(object.symbol, audit::Reach::Tree))
    address_of(defined);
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
  if (!given->is_constant()) note_array(array.address, array.type);
  const Term index =
      terms_.resize(paths_.pinned(state_.path, given), 64, index_type && index_type->is_signed);
  const auto at = [&](Term position) {
    return terms_.add(array.address,
                      terms_.binary(Kind::Multiply, position, terms_.constant(type->size)));
  };
  if (index->taints & FromCommand) trace_.command_tests.insert(&node);
  if (index->is_constant()) watch(node, index->value, Decision{where(node), true});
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

/// Whether the pointer is what get_user() or put_user() goes through.
bool Executor::is_user_access(const Node& pointer) const {
  if (pointer.op == Op::Cast) return is_user_access(child(pointer, 0));
  if (pointer.op != Op::Call || child(pointer, 0).op != Op::Function) return false;
  const audit::KnownFunction* known =
      audit::known_function(file().strings[file().symbols[child(pointer, 0).detail].name]);
  return known && known->effect == audit::Effect::UserAddress;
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
      return with_contents(
          {address_of(symbol), 0, symbol->body || !type ? symbol.type(symbol->type) : type},
          symbol->contents);
    }
    case Op::Member: {
      const code::FieldRef field{&file(), &file().fields[node.detail]};
      const Place holder = locate(child(node, 0));
      const Term address = terms_.add(holder.address ? holder.address : terms_.constant(0),
                                      static_cast<std::int64_t>(field->bit_offset / 8));
      const TypeRef member = field.type(field->type);
      if (llvm::is_contained(request_.note_types, member.string(member->spelling))) {
        const ObjectId note = world_.private_object(Object::Kind::Local, &linker_, field->key);
        return {world_[note].address, 0, member};
      }
      const Place place{address, 0, member, field, holder.is_users};
      if (field.type(field->record)->kind == TypeKind::Union)
        note_view(place, /*is_accessed=*/true, node);
      return with_contents(place, field->contents);
    }
    case Op::Index:
      return element(node);
    default: {
      const TypeRef pointer = type_of(child(node, 0));
      const Term address = terms_.resize(evaluate(child(node, 0)), 64);
      const Place place{address,
                        0,
                        type,
                        {},
                        (pointer && pointer->is_user_address) || is_user_access(child(node, 0))};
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
  const auto names_field = [&](llvm::StringRef it) {
    const auto [header, name] = it.split(':');
    return name == field.name() && field.string(field->place.file).ends_with(header);
  };
  if (field && (field->notes_width || llvm::any_of(request_.width_members, names_field))) {
    trace_.asks_width = true;
    return terms_.constant(!request_.caller.empty(), width);
  }
  if (field && is_pointer(place.type) && place.type.type(place.type->element)->is_function)
    define_table(place.address);
  Term value = nullptr;
  if (field && field->bit_width) {
    const auto [bytes, first_bit] = bits_of(*field, terms_.is_big_endian());
    const Term bits = terms_.extract(load(place.address, bytes, at), first_bit,
                                     std::min(field->bit_width, bytes * 8 - first_bit));
    value = terms_.resize(bits, width, place.type->is_signed);
  } else {
    value = load(place.address, width / 8, at);
  }
  value = paths_.resolved(state_.path, value);
  if (value->kind == Kind::Read && !value->all_taints && is_pointer(place.type))
    value = looked_up(value, place.type);
  if (value->taints & FromProgram) trace_.loaded.insert(value);
  if (place.contents) contents_[value] = place.contents;
  if (!field || value->constants || value->taints & (FromAddress | FromProgram)) return value;
  if (const auto fixed = request_.fixed_member ? request_.fixed_member(field) : std::nullopt) {
    llvm::SmallVector<Term> values;
    for (const code::NodeRef node : *fixed)
      values.push_back(terms_.resize(constant_value(node), width));
    members_[value] = field;
    if (llvm::any_of(values, [&](Term it) { return is_under_way(it); })) return value;
    const TypeRef record = field.type(field->record);
    return values.empty() ? terms_.constant(0, width)
                          : one_of(values, record.string(record->record_name));
  }
  members_[value] = field;
  return value;
}

/// Compat code may look a record up by its own number, where the native code is handed it.
Term Executor::looked_up(Term pointer, TypeRef type) {
  const Term place = pointer->a->a;
  const TypeRef record = type.type(type->element);
  if (!place || place->kind != Kind::Add || !record || !record->record_name) return pointer;
  const Reads reads = reads_in(place, nullptr);
  const code::FieldRef member = reads.size() == 1 ? members_.lookup(reads[0]) : code::FieldRef{};
  const Term start = member ? reads[0]->a->a : nullptr;
  if (!start || start->width != 64 || member->bit_offset != reads[0]->value * 8 ||
      member.string(member.type(member->record)->record_name) != record.string(record->record_name))
    return pointer;
  trace_.lookups[pointer] = reads[0];
  if (!request_.self_lookups || !request_.self_lookups->contains(pointer)) return pointer;
  // The record's own number passes the tests that guard the table.
  for (const Path* path = state_.path; path; path = path->before) {
    if (reads_in(path->condition, nullptr) == reads)
      trace_.assumed = terms_.both(trace_.assumed, path->condition);
  }
  return start;
}

Executor::Place Executor::with_contents(Place place, code::Id contents) {
  if (!contents || place.is_users) return place;
  place.contents = {&file(), &file().contents[contents]};
  if (!is_pointer(place.type)) contents_[place.address] = place.contents;
  return place;
}

/// `size` bytes at the pointer come from the program, or go there.
void Executor::note_later_view(Term pointer, code::ContentsRef contents, Term size,
                               const Node& at) {
  if (!contents) return;
  const Target buffer = targets(pointer).front();
  exchanged_.insert(buffer.object);
  for (const code::Id record : contents->records) {
    if (contents->is_sure) {
      note_view({pointer, 0, contents.type(record)}, /*is_accessed=*/true, at);
    } else {
      trace_.kept.push_back(
          {contents.type(record), where(at), Move::End{buffer.object, buffer.offset}, size});
    }
  }
}

void Executor::note_kept(const Place& pointer, const Node& at) {
  const TypeRef record = pointer.type.type(pointer.type->element);
  if (record && record->is_public && record->is_wide &&
      world_[targets(pointer.address).front().object].kind != Object::Kind::Local)
    trace_.kept.push_back({.type = record, .where = where(at)});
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
  if (place.type->is_user_address && value->taints & FromProgram) note_kept(place, at);
  if (place.contents && value->taints & FromPrivateAddress) {
    for (const Target& it : targets(value)) {
      if (const Term size = heap_sizes_.lookup(it.object); size && exchanged_.contains(it.object))
        note_later_view(world_[it.object].address, place.contents, size, at);
    }
  }
  if (field && field->bit_width) {
    const auto [bytes, first_bit] = bits_of(*field, terms_.is_big_endian());
    const Term old = load(place.address, bytes, at);
    const unsigned end = std::min(first_bit + field->bit_width, bytes * 8);
    value = terms_.resize(value, end - first_bit);
    if (first_bit > 0) value = terms_.concat(value, terms_.extract(old, 0, first_bit));
    if (end < bytes * 8) value = terms_.concat(terms_.extract(old, end, bytes * 8 - end), value);
  }
  store(place.address, value, at);
}

}  // namespace abiparity::symbolic
