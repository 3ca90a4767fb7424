// A call that is not followed. All that it is given is recorded, to be held against the other run.
// What it returns and stores are symbols, which both runs share.

#include "kernel_audit/symbolic/executor.hpp"

namespace abiparity::symbolic {
namespace {

/// Through how many pointers the memory that a call is given is recorded.
constexpr std::size_t max_route = 4;

/// The source that a chain of pairs begins with.
Term first_source(Term key) { return key->kind == Kind::Pair ? first_source(key->a) : key; }

bool is_open_ended(code::TypeRef type) {
  if (!type->is_record() || type->count == 0) return type->size == 0;
  return is_open_ended(type.type(type.file->fields_of(*type).back().type));
}

}  // namespace

std::int64_t Executor::extent_of(const Argument& argument, const Target& target) {
  const Object& object = world_[target.object];
  std::int64_t extent = std::max<std::int64_t>(size_of(target.object) - target.offset, 0);
  // A string ends with its array.
  const TypeRef element =
      is_pointer(argument.type) ? argument.type.type(argument.type->element) : TypeRef();
  if (element && element->size == 1 && !argument.pointee && !argument.size)
    return std::max<std::int64_t>(window_of(target).second - target.offset, 0);
  if (argument.size)
    return static_cast<std::int64_t>(std::min<std::uint64_t>(argument.size->high, extent));
  if (!argument.pointee || is_open_ended(argument.pointee)) return extent;
  const bool may_be_array =
      object.kind == Object::Kind::Heap
          ? target.offset == 0
          : object.type && object.type->kind == code::Type::Kind::Array && object.is_private();
  if (argument.is_exact || !may_be_array)
    extent = std::min<std::int64_t>(extent, argument.pointee->size);
  return extent;
}

/// The two runs keep their variables in different places.
Term Executor::blanked(Term value) {
  if (!(value->taints & FromPrivateAddress) || value->is_array()) return value;
  return terms_.map_choices(value, [&](Term part) {
    return part->taints & FromPrivateAddress ? terms_.constant(1, part->width) : part;
  });
}

/// With `changes`, the memory then gets the bytes of a source with that key.
void Executor::add_blocks(const Argument& argument, std::vector<std::int64_t> route, Term changes,
                          std::vector<Block>& blocks) {
  if (!(argument.value->taints & FromPrivateAddress) || argument.value->width != 64 ||
      route.size() > max_route)
    return;
  Targets found = targets(argument.value);
  llvm::erase_if(found, [&](const Target& it) { return !world_[it.object].is_private(); });
  if (found.empty()) return;
  const Target& first = found.front();
  std::int64_t extent = 0;
  Block block{.route = route, .guard = terms_.truth(false)};
  for (const Target& target : found) {
    const std::int64_t own = extent_of(argument, target);
    const Term allocated = heap_sizes_.lookup(target.object);
    const Term size = allocated ? terms_.add(allocated, -target.offset) : terms_.constant(own);
    block.size = block.size ? terms_.choice(target.condition, size, block.size) : size;
    block.guard = terms_.either(block.guard, target.condition);
    extent = std::max(extent, own);
  }
  if (argument.size) block.size = argument.size;
  block.pieces = slice(found, extent);
  // A member of an allocated record leads to all of it.
  if (world_[first.object].kind == Object::Kind::Heap && !argument.size && argument.is_exact &&
      argument.pointee->is_record() && route.back() >= 0) {
    std::vector<std::int64_t> around = route;
    around.push_back(-1);
    add_blocks({world_[first.object].address}, around, nullptr, blocks);
  }
  for (Piece& piece : block.pieces) {
    if (!(piece.term->taints & FromPrivateAddress) || piece.term->is_array()) continue;
    const Term pointer = std::exchange(piece.term, blanked(piece.term));
    if (piece.size != 8 || targets(pointer).front().object == first.object) continue;
    route.push_back(piece.offset);
    add_blocks({pointer}, route,
               changes ? terms_.pair(changes, terms_.constant(piece.offset)) : nullptr, blocks);
    route.pop_back();
  }
  blocks.push_back(block);
  if (!changes || extent == 0) return;
  const Term stored =
      terms_.source(Origin::Unfollowed, terms_.name_of(first_source(changes)), changes);
  trace_.overwritten.push_back({stored, state_.path->guard, std::move(block.pieces)});
  for (const Target& target : found) {
    const Term address = terms_.add(world_[target.object].address, target.offset);
    if (target.shift) continue;
    store(terms_.choice(target.condition, address,
                        world_[world_.private_object(Object::Kind::Local, &world_, 0)].address),
          Piece{0, extent, stored}, terms_.constant(extent));
  }
}

Written Executor::written(ObjectId id) {
  Written result{id, bytes_in(state_, id)};
  for (const Piece& piece : llvm::to_vector(result.bytes->pieces())) {
    if (!(piece.term->taints & FromPrivateAddress) || piece.term->is_array()) continue;
    if (result.bytes->UseCount() > 1)
      result.bytes = llvm::makeIntrusiveRefCnt<Bytes>(*result.bytes);
    result.bytes->store(terms_, {piece.offset, piece.size, blanked(piece.term)});
    // What a local variable held is gone, and a link in a list leads to all of its record.
    Term record = terms_.constant(0);
    for (const Target& target : piece.size == 8 ? targets(piece.term) : Targets()) {
      if (world_[target.object].kind == Object::Kind::Heap)
        record = terms_.choice(target.condition, world_[target.object].address, record);
    }
    add_blocks({record}, {piece.offset}, nullptr, result.blocks);
  }
  return result;
}

/// The callee may have changed what was stored. Only a constant could hide a path by that.
void Executor::loosen_constants() {
  if (!std::exchange(state_.has_new_constants, false)) return;
  for (const auto& [id, bytes] : llvm::to_vector(state_.memory)) {
    if (!world_[id].is_state()) continue;
    for (const Piece& piece : llvm::to_vector(bytes->pieces())) {
      if (!piece.term->is_constant() || llvm::is_contained(request_.commands, piece.term->value))
        continue;
      const Term later = terms_.source(Origin::State, "later", world_[id].key);
      const Term is_kept = terms_.is_zero(terms_.read(later, unbounded + piece.offset, 1));
      writable(id).store(terms_, {piece.offset, piece.size,
                                  terms_.choice(is_kept, piece.term,
                                                terms_.read(later, piece.offset, piece.size))});
    }
  }
}

/// Returns 8 bytes of the source that stands for the call's outcome.
Term Executor::unfollowed_call(const Node& node, Event event, llvm::ArrayRef<Argument> arguments,
                               bool writes) {
  event.number = next_number(event.callee);
  if (request_.model) {
    // The run that the model is for has counted the calls of other paths too.
    std::uint32_t left = event.number;
    for (const Event& other : request_.original->events) {
      if (other.callee == event.callee && request_.model->holds(other.guard) && left-- == 0)
        event.number = other.number;
    }
  }
  event.guard = state_.path->guard;
  event.where = where(node);
  const Term key = terms_.pair(event.callee, terms_.constant(event.number));
  const Term outcome = terms_.source(Origin::Unfollowed, event.name, key);
  if (takes_command(arguments)) answers_.insert(outcome);
  for (const auto& [index, given] : llvm::enumerate(arguments)) {
    note_sign(node, given.value, given.type);
    const bool points = given.pointee || is_pointer(given.type);
    const bool is_users = given.type && given.type->is_user_address;
    event.arguments.push_back(blanked(given.value));
    if (points && !is_users && !given.value->is_constant()) {
      if (given.pointee && given.value->taints & FromPrivateAddress &&
          (given.pointee->is_record() || given.pointee->is_wide))
        note_view({given.value, 0, given.pointee}, /*is_accessed=*/true, node);
      for (const Target& target : targets(given.value)) {
        if (world_[target.object].is_state() &&
            bytes_in(state_, target.object) != world_[target.object].initial)
          event.state.push_back(written(target.object));
      }
    }
    const bool may_write =
        writes && given.type && !given.type->points_to_const && !given.type->is_aggregate();
    add_blocks(given, {static_cast<std::int64_t>(index)},
               may_write ? terms_.pair(outcome, terms_.constant(index)) : nullptr, event.blocks);
  }
  trace_.steps += 4;
  trace_.events.push_back(std::move(event));
  if (writes) loosen_constants();
  if (request_.effort.lets_state_change && open_loops_ > 0) next_number(waits());
  const TypeRef type = type_of(node);
  if (!type || !type->is_aggregate()) return terms_.read(outcome, 0, 8);
  const Term result = allocate(node, terms_.constant(type->size), Object::Kind::Local);
  store(result, Piece{0, type->size, outcome}, terms_.constant(type->size));
  return result;
}

}  // namespace abiparity::symbolic
