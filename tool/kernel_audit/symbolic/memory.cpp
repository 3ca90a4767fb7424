// Where a pointer leads, and how bytes are loaded, stored and copied there.

#include "kernel_audit/symbolic/executor.hpp"

namespace abiparity::symbolic {
namespace {

constexpr std::size_t max_targets = 600;
constexpr std::size_t max_state_targets = 4;
/// An offset that is one of so many constants gives a target for each.
constexpr unsigned max_steps = 64;
/// So many bytes of a range of unknown length are tested one by one.
constexpr std::int64_t max_tested_bytes = 64;
constexpr std::int64_t max_fixed_bytes = 4096;

template <typename Entries, typename Key>
auto entry_for(Entries& entries, Key key) {
  return llvm::partition_point(entries, [&](const auto& entry) { return entry.first < key; });
}

std::int64_t most_of(Term size) {
  return static_cast<std::int64_t>(std::min<std::uint64_t>(size->high, unbounded));
}

}  // namespace

/// A Choice that has too many targets is taken for one pointer, which leads to none of them.
Executor::Targets Executor::targets_of_choice(Term pointer, Term shift, TargetMemory& known) {
  if (request_.model)
    return targets_of(request_.model->holds(pointer->a) ? pointer->b : pointer->c, shift, known);
  Targets found = targets_of(pointer->b, shift, known);
  const std::size_t from_then = found.size();
  llvm::SmallVector<Term, 2> otherwise(from_then, terms_.truth(false));
  for (const Target& other : targets_of(pointer->c, shift, known)) {
    const auto* same =
        std::find_if(found.begin(), found.begin() + from_then, [&](const Target& it) {
          return it.object == other.object && it.offset == other.offset && it.shift == other.shift;
        });
    if (same == found.begin() + from_then) {
      found.push_back({terms_.truth(false), other.object, other.offset, other.shift});
      otherwise.push_back(other.condition);
    } else {
      otherwise[same - found.begin()] = other.condition;
    }
  }
  const auto is_state = [&](const Target& it) {
    return world_[it.object].kind == Object::Kind::State;
  };
  if (found.size() > max_targets ||
      (found.size() > max_state_targets && llvm::all_of(found, is_state)))
    return {};
  for (const auto [target, condition] : llvm::zip(found, otherwise))
    target.condition = terms_.choice(pointer->a, target.condition, condition);
  llvm::erase_if(found, [](const Target& it) { return it.condition->is(0); });
  return found;
}

Executor::Targets Executor::targets_of(Term pointer, Term shift, TargetMemory& known) {
  pointer = paths_.resolved(state_.path, pointer);
  if (pointer->kind == Kind::Choice) {
    if (const auto entry = known.find({pointer, shift}); entry != known.end()) return entry->second;
    Targets found = targets_of_choice(pointer, shift, known);
    trace_.steps += found.size() + 1;
    if (found.empty()) found = {target_at(pointer, shift)};
    return known[{pointer, shift}] = found;
  }
  if (pointer->kind != Kind::Add && pointer->kind != Kind::Subtract)
    return {target_at(pointer, shift)};
  const bool is_sum = pointer->kind == Kind::Add;
  const bool is_swapped =
      is_sum && (pointer->a->constants || (pointer->b->taints & ~pointer->a->taints & FromAddress));
  const Term base = is_swapped ? pointer->b : pointer->a;
  const Term step = paths_.pinned(state_.path, is_swapped ? pointer->a : pointer->b);
  if (step->is_constant()) {
    const std::int64_t distance = llvm::SignExtend64(step->value, step->width) % unbounded;
    Targets found = targets_of(base, shift, known);
    for (Target& target : found) target.offset += is_sum ? distance : -distance;
    return found;
  }
  if (step->constants && step->constants <= max_steps) {
    return targets_of(terms_.choice(step->a, terms_.binary(pointer->kind, base, step->b),
                                    terms_.binary(pointer->kind, base, step->c)),
                      shift, known);
  }
  if (!(base->taints & FromAddress)) return {target_at(pointer, shift)};
  const Term further =
      terms_.binary(pointer->kind, shift ? shift : terms_.constant(0, step->width), step);
  return targets_of(base, further->is(0) ? nullptr : further, known);
}

Executor::Target Executor::target_at(Term pointer, Term shift) {
  const Term always = terms_.truth(true);
  if (pointer->kind == Kind::Address) {
    const ObjectId id = world_.object_at(pointer);
    const Object& object = world_[id];
    if (shift && object.kind == Object::Kind::Program)
      return {always, world_.object_behind(terms_.add(object.key, terms_.resize(shift, 32)),
                                           Object::Kind::Program)};
    if (!shift || !object.is_state() || exchanged_.contains(id)) return {always, id, 0, shift};
  }
  return {always,
          world_.object_behind(shift ? terms_.add(pointer, shift) : pointer,
                               pointer->width == 32 ? Object::Kind::Program : Object::Kind::State)};
}

/// A pointer of 32 bits is the program's.
Executor::Targets Executor::targets(Term pointer) {
  if (targets_path_ != state_.path) {
    targets_path_ = state_.path;
    if (!known_targets_.empty()) known_targets_.clear();
  }
  return targets_of(pointer, nullptr, known_targets_);
}

/// The address at which the run keeps the program's memory that `pointer` points to. With `at`,
/// the pointer is about to be used.
Term Executor::program_address(Term pointer, const Node* at) {
  if (is_dead()) return pointer;
  Term result = nullptr;
  for (const Target& whole : targets(terms_.resize(pointer, 64))) {
    const Object& holder = world_[whole.object];
    const Term root = holder.kind == Object::Kind::State ? holder.key : holder.address;
    Targets regions{whole};
    regions.front().condition = terms_.truth(true);
    if (holder.kind != Object::Kind::Program)
      regions = targets(terms_.resize(terms_.add(root, whole.offset), 32));
    for (const Target& region : regions) {
      const Term condition = terms_.both(whole.condition, region.condition);
      const Term address = terms_.add(world_[region.object].address, region.offset);
      result = result ? terms_.choice(condition, address, result) : address;
      if (!at || holder.kind == Object::Kind::Program) continue;
      const Term is_wild = world_[region.object].key->is_constant()
                               ? terms_.truth(true)
                               : terms_.negation(terms_.is_zero(terms_.extract(root, 32, 32)));
      trace_.references.push_back({region.object, terms_.both(state_.path->guard, condition),
                                   is_wild, holder.kind != Object::Kind::State, where(*at)});
    }
  }
  return result;
}

const BytesPtr& Executor::bytes_in(const State& state, ObjectId id) {
  const auto entry = entry_for(state.memory, id);
  if (entry != state.memory.end() && entry->first == id) return entry->second;
  const auto given = request_.program.find(id);
  return given == request_.program.end() ? world_[id].initial : given->second;
}

BytesPtr Executor::readable(ObjectId id) {
  const BytesPtr& bytes = bytes_in(state_, id);
  if (!request_.effort.lets_state_change || !world_[id].is_state()) return bytes;
  const auto count = entry_for(state_.counts, waits()->id);
  if (count == state_.counts.end() || count->first != waits()->id) return bytes;
  auto later = llvm::makeIntrusiveRefCnt<Bytes>(*bytes);
  later->set_background(terms_.source(Origin::State, "after a wait",
                                      terms_.pair(world_[id].key, terms_.constant(count->second))));
  return later;
}

Bytes& Executor::writable(ObjectId id) {
  auto entry = entry_for(state_.memory, id);
  if (entry == state_.memory.end() || entry->first != id)
    entry = state_.memory.insert(entry, {id, bytes_in({}, id)});
  if (entry->second->UseCount() > 1) {
    trace_.steps += entry->second->pieces().size() / 16;
    entry->second = llvm::makeIntrusiveRefCnt<Bytes>(*entry->second);
  }
  return *entry->second;
}

std::int64_t Executor::size_of(ObjectId id) {
  if (const Term size = heap_sizes_.lookup(id)) return most_of(size);
  const TypeRef type = world_[id].type;
  return type && type->size > 0 ? type->size : unbounded;
}

void Executor::note_array(Term address, TypeRef type) {
  if (is_dead() || !address || !(address->taints & FromPrivateAddress) ||
      type->kind != code::Type::Kind::Array || type->count < 2)
    return;
  for (const Target& target : targets(address)) {
    if (target.shift) continue;
    std::int64_t& end = arrays_[{target.object, target.offset}];
    end = std::max(end, target.offset + type->size);
  }
}

std::pair<std::int64_t, std::int64_t> Executor::window_of(const Target& target) {
  const auto after = arrays_.upper_bound({target.object, target.offset});
  if (after != arrays_.begin()) {
    const auto& [start, end] = *std::prev(after);
    if (start.first == target.object && target.offset < end) return {start.second, end};
  }
  return {std::max<std::int64_t>(target.offset, 0), size_of(target.object)};
}

Bytes Executor::view_at(const Target& target) {
  const Bytes& whole = *bytes_in(state_, target.object);
  trace_.steps += whole.pieces().size();
  // Memory that is one value throughout has it everywhere.
  if (whole.pieces().empty() && whole.background()->kind == Kind::Fill) return whole;
  const auto [start, end] = window_of(target);
  const Term key = terms_.pair(whole.digest(terms_, start, end - start), target.shift);
  return Bytes(terms_.shifted(terms_.source(Origin::Computed, "an element", key), -start));
}

Term Executor::load(Term address, unsigned size, const Node& at) {
  const Targets found = targets(address);
  note_access(found, terms_.constant(size), /*is_write=*/false, at);
  Term result = nullptr;
  for (const Target& target : llvm::reverse(found)) {
    if (target.shift && exchanged_.contains(target.object))
      trace_.views.push_back(
          {.object = target.object, .offset = target.offset, .shift = target.shift});
    const Term value = target.shift ? view_at(target).load(terms_, target.offset, size)
                                    : readable(target.object)->load(terms_, target.offset, size);
    result = result ? terms_.choice(target.condition, value, result) : value;
  }
  return result;
}

/// The pieces start at 0, and only `size` of their bytes are stored.
void Executor::store(Term address, llvm::ArrayRef<Piece> pieces, Term size) {
  if (pieces.empty()) return;
  for (const Target& target : targets(address)) {
    Object& object = world_[target.object];
    if (object.is_state()) state_.has_new_constants = true;
    Bytes fresh(object.initial->background());
    std::int64_t length = pieces.back().end();
    std::int64_t offset = target.offset;
    if (object.is_private()) length = std::min(length, size_of(target.object) - offset);
    if (target.shift) {
      // Any byte of the array may have changed.
      const auto [start, end] = window_of(target);
      Term key = terms_.pair(terms_.shifted(view_at(target).background(), start), size);
      for (const Piece& piece : pieces) key = terms_.pair(key, piece.term);
      key = terms_.pair(key, terms_.constant(offset - start));
      offset = start;
      length = end - start;
      fresh.store(terms_, {0, length, terms_.source(Origin::Computed, "an element", key)});
    } else {
      for (const Piece& piece : pieces) fresh.store(terms_, piece);
    }
    Bytes& bytes = writable(target.object);
    const std::vector<Piece> moved = fresh.slice(terms_, 0, length, offset);
    // Memory that was allocated to this size ends where the copy does.
    const bool is_whole = size->is_constant() || target.shift ||
                          (offset == 0 && heap_sizes_.lookup(target.object) == size);
    if (is_whole && target.condition->is(1)) {
      for (const Piece& piece : moved) bytes.store(terms_, piece);
      continue;
    }
    const Term limit = terms_.add(size, offset);
    walk_in_step(terms_, moved, bytes.slice(terms_, offset, length, offset),
                 [&](std::int64_t start, std::int64_t count, Term value, Term old) {
                   if (!is_whole)
                     value = value->is_array() ? terms_.prefix(limit, value, old)
                                               : terms_.mixed(limit, start, value, old);
                   bytes.store(terms_, {start, count, terms_.choice(target.condition, value, old)});
                   ++trace_.steps;
                 });
  }
}

void Executor::store(Term address, Term value, const Node& at) {
  const Term size = terms_.constant(value->width / 8);
  const Targets found = targets(address);
  note_access(found, size, /*is_write=*/true, at);
  const Target& first = found.front();
  if (found.size() > 1 || first.shift)
    return store(address, Piece{0, value->width / 8, value}, size);
  state_.has_new_constants |= value->is_constant() && world_[first.object].is_state();
  writable(first.object).store(terms_, {first.offset, value->width / 8, value});
}

std::vector<Piece> Executor::slice(const Targets& from, std::int64_t size) {
  std::vector<Piece> result;
  for (const Target& target : llvm::reverse(from)) {
    std::vector<Piece> own = target.shift
                                 ? view_at(target).slice(terms_, target.offset, size, 0)
                                 : readable(target.object)->slice(terms_, target.offset, size, 0);
    trace_.steps += own.size();
    if (&target != &from.back()) {
      std::vector<Piece> both;
      walk_in_step(terms_, own, result,
                   [&](std::int64_t offset, std::int64_t count, Term one, Term other) {
                     both.push_back({offset, count, terms_.choice(target.condition, one, other)});
                   });
      own = std::move(both);
    }
    result = std::move(own);
  }
  return result;
}

void Executor::copy(Term to, Term from, Term size, const Node& at) {
  if (is_dead() || !to) return;
  size = paths_.pinned(state_.path, size);
  if (size->is(0)) return;
  const Targets sources = targets(terms_.resize(from, 64));
  for (const Target& target : targets(to)) {
    for (const Target& source : sources) {
      const bool meets_program = world_[target.object].kind == Object::Kind::Program ||
                                 world_[source.object].kind == Object::Kind::Program;
      const bool is_within_state = !meets_program && !world_[source.object].is_private() &&
                                   !world_[target.object].is_private();
      for (const auto& [near, far, pointer] :
           {std::tuple(source.object, target.object, to), {target.object, source.object, from}}) {
        const bool is_programs = world_[near].kind == Object::Kind::Program;
        if (is_programs) exchanged_.insert(far);
        if (is_within_state || (!is_programs && !exchanged_.contains(near))) continue;
        const Term start = contents_.contains(pointer) ? pointer : world_[far].key;
        if (start) note_later_view(start, contents_.lookup(start), size, at);
      }
      if (source.shift || target.shift) note_flattened(source, target, at);
      const auto end_at = [](const Target& it) {
        return it.shift ? std::nullopt : std::optional<Move::End>({it.object, it.offset});
      };
      trace_.moves.push_back(
          {end_at(source), end_at(target), size,
           terms_.both(state_.path->guard, terms_.both(source.condition, target.condition)),
           where(at)});
    }
  }
  store(to, slice(sources, most_of(size)), size);
}

void Executor::fill(Term to, Term byte, Term size, const Node& at) {
  if (is_dead()) return;
  size = paths_.pinned(state_.path, size);
  note_access(targets(to), size, /*is_write=*/true, at);
  if (!size->is(0)) store(to, Piece{0, most_of(size), terms_.fill(byte)}, size);
}

Term Executor::is_all_zero(Term address, Term size, const Node& at) {
  size = paths_.pinned(state_.path, size);
  const Targets found = targets(address);
  note_access(found, size, /*is_write=*/false, at);
  const std::int64_t tested =
      std::min(most_of(size), size->is_constant() ? max_fixed_bytes : max_tested_bytes);
  Bytes bytes(terms_.fill(terms_.constant(0, 8)));
  for (const Piece& piece : slice(found, most_of(size))) bytes.store(terms_, piece);
  const auto is_past_end = [&](std::int64_t offset) {
    return terms_.negation(terms_.less(terms_.constant(offset), size));
  };
  Term result = terms_.truth(true);
  for (std::int64_t i = 0; i < tested; ++i)
    result = terms_.both(result,
                         terms_.either(is_past_end(i), terms_.is_zero(bytes.load(terms_, i, 1))));
  if (is_past_end(tested)->is(1)) return result;
  trace_.is_cut = terms_.either(
      trace_.is_cut, terms_.both(state_.path->guard, terms_.negation(is_past_end(tested))));
  return result;
}

void Executor::note_access(const Targets& targets, Term size, bool is_write, const Node& at) {
  for (const Target& target : targets) {
    if (world_[target.object].kind != Object::Kind::Program || size->is(0)) continue;
    Move move{.size = size,
              .guard = terms_.both(state_.path->guard, target.condition),
              .where = where(at)};
    (is_write ? move.to : move.from) = {target.object, target.offset};
    trace_.moves.push_back(move);
  }
}

/// A place with a field is the arm of a union.
void Executor::note_view(const Place& place, bool is_accessed, const Node& at) {
  if (is_dead() || request_.effort.appetite == Appetite::Dispatch) return;
  const TypeRef type = place.type;
  const code::FieldRef arm = place.field;
  for (const Target& target :
       targets(place.is_users ? program_address(place.address, nullptr) : place.address)) {
    const Object& object = world_[target.object];
    // A pinned page stands for its own address, so its record is not the program's.
    const TypeRef record = arm ? arm.type(arm->record) : type;
    if (object.kind == Object::Kind::Program && !place.is_users && !record->is_public) continue;
    // The kernel's own records are used all the time, and matter only where bytes are copied.
    if (is_accessed && !arm && !object.is_private() && object.kind != Object::Kind::Program &&
        !exchanged_.contains(target.object)) {
      continue;
    }
    const Term guard = terms_.both(state_.path->guard, target.condition);
    auto& [last, was_accessed] =
        viewed_[{target.object, target.shift ? ~target.offset : target.offset,
                 arm ? static_cast<const void*>(arm.entry) : type.entry}];
    if (last && was_accessed >= is_accessed &&
        (last == guard || paths_.truth(state_.path, last) == true))
      continue;
    last = guard;
    was_accessed = is_accessed;
    trace_.views.push_back(
        {target.object, target.offset, type, arm, target.shift, is_accessed, guard, where(at)});
  }
}

std::uint32_t Executor::next_number(Term counter) {
  auto entry = entry_for(state_.counts, counter->id);
  if (entry == state_.counts.end() || entry->first != counter->id)
    entry = state_.counts.insert(entry, {counter->id, 0});
  return entry->second++;
}

Term Executor::allocate(const Node& site, Term size, Object::Kind kind) {
  const Term counter = terms_.source(Origin::State, "allocations",
                                     terms_.pair(terms_.constant(&site - file().nodes.data()),
                                                 terms_.source(Origin::State, file().path)));
  // Two calls of one allocating helper can lie on different paths, with different sizes.
  const std::uint32_t number = next_number(counter);
  const ObjectId id =
      world_.private_object(kind, terms_.pair(counter, size ? size : counter), number);
  if (!size) return world_[id].address;
  heap_sizes_[id] = size;
  if (size->taints & FromArgument) trace_.taken_as_sizes.insert(size);
  return world_[id].address;
}

}  // namespace abiparity::symbolic
