// Calls: which are followed, and what the functions of abi-specs/kernel/functions.yaml do.

#include "kernel_audit/symbolic/executor.hpp"

namespace abiparity::symbolic {
namespace {

using audit::Effect;
using audit::Reach;
using code::Op;
using TypeKind = code::Type::Kind;

constexpr std::size_t max_depth = 32;
/// How often a function may be under way at once.
constexpr std::uint32_t max_instances = 3;
/// A function of so few nodes costs less to follow than to take for unknown.
constexpr std::uint32_t tiny_function = 40;
constexpr std::ptrdiff_t max_tiny_depth = 4;
/// How often a run goes back to a label.
constexpr unsigned max_settled_jumps = 1024;

/// Whether a member that a program can put an address in still holds the program's value.
bool holds_programs_pointer(const Bytes& bytes, code::TypeRef type, std::int64_t offset,
                            bool is_public = false) {
  if (type->kind == TypeKind::Pointer) {
    return (is_public || type->is_user_address) &&
           (bytes.taints(offset, type->size) & (FromProgram | FromAddress)) == FromProgram;
  }
  if (!type->holds_user_pointer) return false;
  if (type->kind == TypeKind::Array)
    return holds_programs_pointer(bytes, type.type(type->element), offset, is_public);
  return llvm::any_of(type.file->fields_of(*type), [&](const code::Field& field) {
    return holds_programs_pointer(bytes, type.type(field.type),
                                  offset + static_cast<std::int64_t>(field.bit_offset / 8),
                                  type->is_public);
  });
}

/// Null unless the call goes through a variable outside any function.
code::SymbolRef variable_behind(const code::File& file, const code::Node& call) {
  const code::Node* bare = &file.child(call, 0);
  while (bare->op == Op::Load || bare->op == Op::Cast || bare->op == Op::Dereference)
    bare = &file.child(*bare, 0);
  return bare->op == Op::Global ? code::SymbolRef{&file, &file.symbols[bare->detail]}
                                : code::SymbolRef{};
}

}  // namespace

void Executor::add_gap(Gap::Kind kind, const Node& node, std::string name, bool takes_command) {
  trace_.gaps.push_back(
      {kind, is_dead() || kind == Gap::Kind::Steps ? terms_.truth(true) : state_.path->guard,
       where(node), std::move(name), &node, takes_command});
}

Executor::Argument Executor::argument(const Node& node) {
  Argument result{evaluate(node), type_of(node)};
  if (result.type && result.type->is_aggregate())
    return {result.value, result.type, result.type, true};
  for (const Node* bare = &node;; bare = &child(*bare, 0)) {
    const TypeRef type = type_of(*bare);
    if (!type || type->kind != TypeKind::Pointer) break;
    const TypeRef pointee = type.type(type->element);
    if (pointee && pointee->size > 1) result.pointee = pointee;
    if (bare->op == Op::Address) {
      const Node& object = child(*bare, 0);
      result.is_exact = object.op != Op::Index && object.op != Op::Dereference && type_of(object) &&
                        type_of(object)->size > 0;
      if (result.is_exact) result.pointee = type_of(object);
    }
    if (bare->op != Op::Cast) break;
  }
  return result;
}

Term Executor::call(const Node& node) {
  const Node& callee = child(node, 0);
  const Term pointer = callee.op == Op::Function ? nullptr : evaluate(callee);
  std::vector<Argument> arguments;
  for (std::size_t i = 1; i < node.child_count; ++i) arguments.push_back(argument(child(node, i)));
  if (is_dead()) return nullptr;
  note_longs(node, arguments);
  note_flattened(node, arguments);
  if (pointer) return call_through(node, pointer, {}, arguments);
  const code::SymbolRef function{&file(), &file().symbols[callee.detail]};
  if (function->meets_user) made_calls_.insert(&node);
  return call_function(node, function, arguments);
}

Term Executor::call_through(const Node& node, Term pointer, code::FieldRef member,
                            llvm::ArrayRef<Argument> arguments) {
  const unsigned width = width_of(type_of(node));
  if (is_dead()) return terms_.constant(0, width);
  pointer = paths_.resolved(state_.path, pointer);
  if (!member) member = members_.lookup(pointer);
  if (pointer->kind == Kind::Choice) {
    State other = split(pointer->a, node);
    const Term then = call_through(node, pointer->b, member, arguments);
    std::swap(other, state_);
    const Term otherwise = call_through(node, pointer->c, member, arguments);
    return terms_.choice(merge(state_, std::move(other)), then, otherwise);
  }
  if (pointer->kind == Kind::Address &&
      world_[world_.object_at(pointer)].kind == Object::Kind::Function) {
    const Term result = call_function(node, world_[world_.object_at(pointer)].symbol, arguments);
    return result ? terms_.resize(result, width) : terms_.constant(0, width);
  }
  if (pointer->is_constant()) {
    state_ = {};
    return terms_.constant(0, width);
  }
  if (request_.declines && request_.declines(member, node)) return terms_.constant(declined, width);

  const Interest interest = interest_in(arguments);
  const bool has_command = takes_command(arguments);
  const std::string name = member ? member.name() : "";
  const Interest needed =
      request_.effort.appetite >= Appetite::Records ? Interest::Record : Interest::Command;
  if (request_.home && (interest >= needed || has_command ||
                        (member && request_.followed && request_.followed->contains("." + name)))) {
    const code::SymbolRef variable = member ? code::SymbolRef{} : variable_behind(file(), node);
    std::vector<code::NodeRef> stored;
    for (const audit::BindingRef binding :
         member ? linker_.bindings(member, *request_.home) : std::vector<audit::BindingRef>())
      stored.push_back({binding.file, &binding.file->nodes[binding->value]});
    llvm::append_range(stored, linker_.callbacks(member, variable, *request_.home));
    llvm::SmallVector<Term> bound;
    for (const code::NodeRef value : stored) {
      const Term function = constant_value(value);
      if (!llvm::is_contained(bound, function) && !is_under_way(function))
        bound.push_back(function);
    }
    if (!bound.empty()) {
      const std::string& holder =
          member ? member.string(member.type(member->record)->record_name) : variable.name();
      return call_through(node, one_of(bound, holder), member, arguments);
    }
  }
  if (interest >= Interest::Command || has_command)
    add_gap(Gap::Kind::Pointer, node, name, has_command);
  Event event{.callee = terms_.source(Origin::Unfollowed, "." + name),
              .name = "." + name,
              .arguments = {pointer}};
  return terms_.resize(unfollowed_call(node, std::move(event), arguments, /*writes=*/true), width);
}

/// A handler that a pointer leads back to is called for another file or device.
bool Executor::is_under_way(Term function) {
  return function->kind == Kind::Address &&
         llvm::is_contained(stack_, world_[world_.object_at(function)].symbol.entry);
}

bool Executor::takes_command(llvm::ArrayRef<Argument> arguments) {
  return llvm::any_of(arguments, [&](const Argument& it) {
    // A small number may be anything.
    return (is_part_of_command(it.value) && it.value->high > 0xffff) ||
           (it.value->is_constant() && it.value->value > 0xff &&
            llvm::is_contained(request_.commands, it.value->value));
  });
}

Executor::Interest Executor::interest_in(llvm::ArrayRef<Argument> arguments) {
  Interest most = Interest::None;
  const auto raise = [&](Interest interest) {
    // Which number is served shows without a look at the argument.
    if (request_.effort.appetite != Appetite::Dispatch || interest != Interest::Address)
      most = std::max(most, interest);
  };
  for (const Argument& given : arguments) {
    const Term value = given.value;
    if (value->constants) continue;
    if (is_part_of_command(value)) raise(Interest::Command);
    const bool points = given.pointee || is_pointer(given.type);
    if (given.type && given.type->is_user_address) raise(Interest::Address);
    if (value->taints & FromProgram && !(value->taints & FromAddress)) {
      const Term base = value->kind == Kind::Add ? value->a : value;
      const bool is_argument = base->width == 64 && value->taints & FromArgument &&
                               llvm::is_contained(request_.arguments, base);
      raise(is_argument          ? Interest::Address
            : value->width == 64 ? Interest::Wide
                                 : Interest::Number);
    }
    if (!points) continue;
    for (const Target& target : targets(value)) {
      const Object& object = world_[target.object];
      if (object.kind == Object::Kind::Program || object.kind == Object::Kind::Constant) continue;
      const Bytes& bytes = *bytes_in(state_, target.object);
      const std::int64_t extent = extent_of(given, target);
      const std::uint8_t taints = bytes.taints(target.offset, extent);
      const TypeRef pointee = given.pointee;
      const auto is_inside = [&](const Piece& piece) {
        return piece.offset >= target.offset && piece.offset < target.offset + extent;
      };
      if (taints & FromCommand && llvm::any_of(bytes.pieces(), [&](const Piece& piece) {
            return is_inside(piece) && is_part_of_command(piece.term);
          }))
        raise(Interest::Command);
      // Text holds no record, and no address.
      const TypeRef element =
          is_pointer(given.type) ? given.type.type(given.type->element) : TypeRef();
      const bool is_text = element && element->size == 1 &&
                           element.string(element->spelling) == "char" &&
                           given.type->points_to_const;
      if (object.is_private()) raise(pointee || is_text ? Interest::Own : Interest::Wide);
      if (!(taints & FromProgram) || is_text) continue;
      raise(!pointee || (pointee->is_wide && pointee->is_public) ? Interest::Record
            : pointee->is_wide || pointee->has_room              ? Interest::Wide
                                                                 : Interest::Number);
      const bool holds_address =
          (pointee && holds_programs_pointer(bytes, pointee, target.offset)) ||
          llvm::any_of(bytes.pieces(), [&](const Piece& piece) {
            return is_inside(piece) && user_pointers_.contains(piece.term);
          });
      if (holds_address) raise(object.is_private() ? Interest::Address : Interest::Record);
    }
  }
  return most;
}

code::SymbolRef Executor::worth_following(code::SymbolRef declared, Interest interest) {
  const Appetite appetite = request_.effort.appetite;
  if (interest >= Interest::Command ||
      (request_.followed && request_.followed->contains(declared.name())))
    return linker_.definition(declared, Reach::Tree);
  const auto tiny_depth = [&] {
    return llvm::find_if(llvm::reverse(stack_),
                         [](const code::Symbol* it) { return it->node_count > tiny_function; }) -
           stack_.rbegin();
  };
  Reach reach = Reach::File;
  if (appetite >= Appetite::Records && interest >= Interest::Wide)
    reach = interest == Interest::Record ? Reach::Module : Reach::UserCode;
  if (appetite == Appetite::All && interest >= Interest::Own)
    reach = std::max(reach, Reach::UserCode);
  const code::SymbolRef function = linker_.definition(declared, reach);
  if (!function) return {};
  if (function->node_count <= tiny_function && tiny_depth() < max_tiny_depth) return function;
  if (appetite == Appetite::Dispatch) return {};
  if (function->meets_user) return function;
  if (appetite == Appetite::All) return interest >= Interest::Own ? function : code::SymbolRef{};
  return appetite == Appetite::Records && interest >= Interest::Wide && !function->is_library
             ? function
             : code::SymbolRef{};
}

Term Executor::call_function(const Node& node, code::SymbolRef declared,
                             llvm::ArrayRef<Argument> arguments) {
  const std::string& name = declared.name();
  if (request_.replaced && request_.replaced->contains(name))
    return enter(request_.replaced->at(name), arguments, &node);
  const audit::KnownFunction* known = audit::known_function(name);
  if (known && known->effect != Effect::Pure) return call_known(node, *known, declared, arguments);
  if (known || (declared->is_pure && !declared->body)) {
    Term key = terms_.constant(0);
    for (const Argument& given : arguments) key = terms_.pair(key, given.value);
    return terms_.read(terms_.source(Origin::Computed, name, key), 0, 8);
  }
  Interest interest = interest_in(arguments);
  const bool has_command = takes_command(arguments);
  if (has_command) interest = std::max(interest, Interest::Command);
  const bool is_needed = interest >= Interest::Command;
  const code::SymbolRef function = worth_following(declared, interest);
  if (function && stack_.size() < max_depth &&
      llvm::count(stack_, function.entry) < max_instances) {
    if (interest == Interest::Command) trace_.dispatchers.insert(name);
    return enter(function, arguments, &node);
  }
  const bool is_assembly = llvm::StringRef(name).starts_with("asm ");
  // The assembly in the kernel's helpers says so where it takes an address of the program's.
  const bool takes_numbers = is_assembly && active_->function->is_library &&
                             llvm::none_of(arguments, [](const Argument& it) {
                               return it.type && it.type->is_user_address;
                             });
  if (function ? is_needed || function->meets_user
               : is_needed && ((interest == Interest::Address && !takes_numbers) || has_command))
    add_gap(function ? Gap::Kind::Depth : Gap::Kind::NoSource, node, is_assembly ? "asm" : name,
            has_command);
  return unfollowed_call(node,
                         {.callee = terms_.source(Origin::Unfollowed, name),
                          .function = declared,
                          .name = is_assembly ? "asm" : name},
                         arguments,
                         /*writes=*/true);
}

Term Executor::enter(code::SymbolRef function, llvm::ArrayRef<Argument> arguments,
                     const Node* site) {
  if (is_dead()) return terms_.constant(0);
  if (state_.path == paths_.start() && state_.memory.empty() && state_.counts.empty() &&
      (request_.known_start || !trace_.start.function)) {
    Start start{function.entry};
    for (const Argument& given : arguments) start.arguments.push_back(given.value);
    if (request_.known_start && start == *request_.known_start) {
      const Term outcome = terms_.source(Origin::Unfollowed, "what is known");
      answers_.insert(outcome);
      next_number(outcome);
      return trace_.known_result = terms_.read(outcome, 0, 8);
    }
    if (!trace_.start.function) trace_.start = std::move(start);
  }
  Activation inner{function, static_cast<std::uint32_t>(trace_.frames.size()),
                   static_cast<std::uint32_t>(llvm::count(stack_, function.entry))};
  trace_.frames.push_back({function, site ? where(*site) : Where{}});
  if (const TypeRef type = site ? type_of(*site) : TypeRef(); type && type->is_aggregate())
    inner.result_address = allocate(*site, terms_.constant(type->size), Object::Kind::Local);
  std::vector<Term> outer_registers =
      std::exchange(state_.registers, std::vector<Term>(function->slot_count + 1));
  Activation* const outer = std::exchange(active_, &inner);
  stack_.push_back(function.entry);

  const Node& body = file().nodes[function->body];
  for (code::Id slot = 0; slot < std::min<std::size_t>(function->parameter_count, arguments.size());
       ++slot) {
    const Place place = locate({.op = Op::Local, .detail = slot});
    const Term value = place.type->is_aggregate()
                           ? arguments[slot].value
                           : convert(arguments[slot].value, arguments[slot].type, place.type);
    if (place.address) {
      assign(place, value, body);
    } else {
      state_.registers[slot] = value;
    }
  }
  // A jump backwards leaves its paths waiting, and the body is entered again at their label.
  unsigned open_turns = 0;
  for (unsigned pass = 0; pass == 0 || !inner.waiting.empty(); ++pass) {
    const Path* before = pass ? inner.waiting.begin()->second.path : state_.path;
    evaluate(body);
    merge(inner.returned, std::exchange(state_, {}));
    if (inner.waiting.empty()) break;
    open_turns += is_open_since(before, inner.waiting.begin()->second.path) && !request_.model;
    if (open_turns <= request_.effort.turns && pass < max_settled_jumps && !trace_.is_exhausted)
      continue;
    for (auto& [label, state] : inner.waiting) cut_off(state, body);
    inner.waiting.clear();
  }

  state_ = std::move(inner.returned);
  if (trace_.is_exhausted) state_ = {};
  const Term result = is_dead() ? nullptr : state_.registers.back();
  for (code::Id slot = 0; slot < function->slot_count && !is_dead(); ++slot) {
    if (!file().slots[function->first_slot + slot].is_in_memory) continue;
    const ObjectId id = world_.object_at(locate({.op = Op::Local, .detail = slot}).address);
    std::erase_if(state_.memory, [&](const auto& entry) { return entry.first == id; });
  }
  stack_.pop_back();
  active_ = outer;
  state_.registers = std::move(outer_registers);
  if (inner.result_address) return inner.result_address;
  return result ? result : terms_.constant(0);
}

/// An error with the status's last byte. Unlike the status, it is seen to be negative.
Term Executor::failure(Term status) {
  return terms_.map_choices(status, [&](Term value) {
    if (value->is_constant()) return value;
    return terms_.concat(terms_.constant(~0ULL, value->width - 8), terms_.extract(value, 0, 8));
  });
}

/// What compat_ptr() makes of a value, which on s390 costs a number its top bit.
Term Executor::as_address(const audit::KnownFunction& known, Term value) {
  trace_.asks_width |= !known.abi.empty();
  trace_.asks_abi |= value == request_.number_argument && known.abi == request_.caller;
  if (!value || value != request_.number_argument || known.abi != request_.caller) return value;
  return terms_.resize(terms_.resize(value, 31), value->width);
}

Term Executor::call_known(const Node& node, const audit::KnownFunction& known,
                          code::SymbolRef declared, llvm::ArrayRef<Argument> arguments) {
  const auto given = [&](int position) {
    if (position < 0 || position >= std::ssize(arguments)) return terms_.constant(0);
    return convert(arguments[position].value, arguments[position].type, {});
  };
  const auto size = [&]() -> Term {
    if (known.size < 0) return nullptr;
    return paths_.pinned(
        state_.path, known.count < 0
                         ? given(known.size)
                         : terms_.binary(Kind::Multiply, given(known.count), given(known.size)));
  };
  switch (known.effect) {
    case Effect::Model:
      return enter(linker_.model(known.as), arguments, &node);
    case Effect::CallNative:
      if (const code::SymbolRef native = request_.native
                                             ? linker_.definition(request_.native, Reach::Tree)
                                             : request_.native) {
        auto handed = llvm::to_vector(arguments);
        if (!handed.empty()) handed.back().value = as_address(known, handed.back().value);
        return enter(native, handed, &node);
      }
      add_gap(Gap::Kind::NoSource, node, request_.native ? request_.native.name() : declared.name(),
              true);
      return terms_.constant(0);
    case Effect::UserAddress:
      return program_address(given(0), &node);
    case Effect::Copy:
      copy(given(known.to), given(known.from), size(), node);
      return given(known.to);
    case Effect::Set:
      fill(given(known.to), terms_.resize(given(known.from), 8), size(), node);
      return given(known.to);
    case Effect::IsZero:
      return is_all_zero(given(known.from), size(), node);
    case Effect::Allocate:
    case Effect::AllocateZeroed: {
      const Term address = allocate(node, size(), Object::Kind::Heap);
      const Term byte =
          known.effect == Effect::Allocate ? terms_.uninitialized(8) : terms_.constant(0, 8);
      writable(world_.object_at(address)).reset(terms_.fill(byte));
      return address;
    }
    case Effect::Identity:
      return as_address(known, given(0));
    case Effect::Failure:
      return failure(paths_.resolved(state_.path, given(0)));
    case Effect::One:
      return terms_.constant(1);
    case Effect::IsCompat:
      trace_.asks_width = true;
      trace_.asks_abi |= !known.abi.empty() && !request_.caller.empty();
      return terms_.constant(known.abi.empty() ? !request_.caller.empty()
                                               : request_.caller == known.abi);
    case Effect::Reads:
    case Effect::Writes: {
      std::vector<Argument> sized = arguments.vec();
      for (Argument& it : sized) it.size = size();
      const std::string& name = declared.name();
      return unfollowed_call(node,
                             {.callee = terms_.source(Origin::Unfollowed, name), .name = name},
                             sized, known.effect == Effect::Writes);
    }
    default:
      return terms_.constant(0);
  }
}

}  // namespace abiparity::symbolic
