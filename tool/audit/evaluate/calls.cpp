// Calls: which are worth following, what the kernel's known functions do, and what must be assumed
// of the rest.

#include <llvm/Support/SaveAndRestore.h>

#include "audit/evaluate/evaluator.hpp"

namespace abiparity::audit {
namespace {

using Aim = Question::Aim;
using llvm::StringRef;

/// A function this short is followed whatever it is given, since it may return a constant.
constexpr std::uint32_t tiny_function = 24;
/// One this short that gets two records is followed at any depth, since it may convert them.
constexpr std::uint32_t largest_converter = 1000;
/// How often the code after a label is evaluated again for jumps back to it.
constexpr int max_backward_jumps = 2;
constexpr int max_pointer_depth = 2;
constexpr std::size_t max_side_calls = 2;

bool is_handler_slot(code::FieldRef field) {
  const std::string& record = field.string(field.type(field->record)->record_name);
  return llvm::any_of(table_kinds(), [&](const TableKind& kind) {
    return kind.record == record && (kind.native == field.name() || kind.compat == field.name());
  });
}

}  // namespace

Trace evaluate(Linker& linker, const Table& table, const Question& question) {
  return Evaluator(linker, table, question).run();
}

Trace Evaluator::run() {
  trace_.command = question_.command;
  Value argument = Value::at({Target::Kind::User, argument_region});
  argument.rest = Value::Rest::Anything;
  argument.origins = {argument_span};
  argument.width = question_.caller == Caller::Native ? 8 : 4;
  if (question_.caller != Caller::Native) argument.extension = Extension::Zero;
  Value command = question_.aim == Aim::Discover ? Value::unknown() : Value::of(question_.command);
  command.command_bits = ~0U;

  memory_.is_reached = true;
  Value result = Value::of(no_such_command);
  for (code::SymbolRef handler : question_.handlers) {
    if (!llvm::is_contained(result.numbers, no_such_command)) break;
    llvm::erase(result.numbers, no_such_command);
    const KnownFunction* known = known_function(handler.name());
    if (known && known->effect == Effect::CallNative) handler = table_.native;
    const code::SymbolRef defined = linker_.definition(handler, Reach::Tree);
    if (!defined) {
      trace_.gaps.push_back(
          {Gap::Kind::NoSource, handler.name(), true, {table_.file, table_.native_place}});
      result = Value::unknown();
      break;
    }
    std::vector<Argument> arguments(std::max(defined->parameter_count, 2U), {Value::unknown()});
    if (question_.aim == Aim::Stream) {
      arguments[1].value = argument;
    } else {
      arguments.back().value = argument;
      arguments[arguments.size() - 2].value = command;
    }
    result.join(enter(defined, arguments));
  }
  const auto is_success = [](std::int64_t number) {
    return static_cast<std::int32_t>(number) >= 0;
  };
  trace_.succeeds =
      result.rest == Value::Rest::Anything || llvm::any_of(result.numbers, is_success);
  trace_.may_succeed = trace_.succeeds || result.rest == Value::Rest::NonZero;
  return std::move(trace_);
}

Value Evaluator::enter(code::SymbolRef function, Arguments arguments) {
  const Id caller = frame_ ? frame_->call : 0;
  Frame frame{function, memory_.stack_size(), static_cast<Id>(trace_.calls.size())};
  trace_.calls.push_back({caller, function});
  const llvm::SaveAndRestore in_frame(frame_, &frame);
  const llvm::SaveAndRestore in_file(file_, function.file);
  active_.push_back(function.entry);
  memory_.resize_stack(frame.base + function->slot_count);

  const Node& body = file().nodes[function->body];
  for (Id i = 0; i < function->parameter_count && i < arguments.size(); ++i) {
    const code::TypeRef type = function.type(file().children[function->first_slot + i]);
    Value slot = Value::at({Target::Kind::Stack, frame.base + i});
    slot.pointee = type;
    if (type->is_aggregate()) {
      copy(body, slot, arguments[i].value, type->size);
    } else {
      memory_.assign(slot.targets.front(),
                     {.end = std::max(type->size, 1U), .value = arguments[i].value});
    }
  }
  std::map<Id, int> returns_to;
  do {
    const std::size_t tests_before = command_tests_;
    const std::size_t places_before = table_places_.size();
    execute(body);
    frame.returned.join(std::exchange(memory_, {}));
    // A search that is written with `goto` goes on for as long as it meets new entries.
    if (command_tests_ > tests_before && table_places_.size() > places_before) continue;
    std::erase_if(frame.jumps,
                  [&](const auto& jump) { return ++returns_to[jump.first] > max_backward_jumps; });
  } while (!frame.jumps.empty());

  active_.pop_back();
  memory_ = std::move(frame.returned);
  if (memory_.is_reached) memory_.resize_stack(frame.base);
  return std::move(frame.result);
}

void Evaluator::add_gap(Gap::Kind kind, const Node& node, StringRef name, bool takes_command) {
  if (!noted_.insert(kind == Gap::Kind::Steps ? 0 : site_of(kind, &node)).second) return;
  Where place = where(node);
  if (!node.place.line) place.place = frame_->function->place;
  trace_.gaps.push_back({kind, name.str(), takes_command, place});
}

void Evaluator::add_interest_in_memory(const Value& address, int depth, Interest& interest) {
  const auto want = [&](Reach reach) {
    interest.reach = std::max(interest.reach.value_or(reach), reach);
  };
  const std::int64_t size =
      address.pointee && address.pointee->size ? address.pointee->size : unbounded;
  const code::TypeRef type = address.field ? address.pointee : unless_bytes(address.pointee);
  for (const Target& target : address.targets) {
    if (!target.is_tracked()) continue;
    if (follows_data() && depth == 0 &&
        (target.kind == Target::Kind::Stack || (type && type->is_public))) {
      // It may be filled in for the program.
      if (type && type->is_public && type->is_wide) want(Reach::Module);
      if (type && type->is_record() && (type->is_public || active_.size() < 3)) want(Reach::File);
    }
    const Object* object = memory_.find(target);
    if (!object) continue;
    for (const Cell& cell : object->cells) {
      if (!cell.overlaps(target.offset, target.offset + size)) continue;
      if (cell.value.command_bits & ordinal_bits && cell.value.targets.empty()) {
        want(target.kind == Target::Kind::Stack ? Reach::Module : Reach::File);
      }
      if (!follows_data()) continue;
      const bool is_users =
          cell.kind == Cell::Kind::User || (!cell.value.origins.empty() && type && type->is_public);
      if (is_users) want(Reach::File);
      interest.takes_record |= is_users && (!type || type->is_wide);
      if (is_users && (!type || type->is_wide))
        want(type && type->is_public ? Reach::Tree : Reach::Module);
      const bool holds_pointer = cell.value.points_to(Target::Kind::User) &&
                                 cell.end - cell.begin == 8 && !cell.value.is_argument();
      if ((is_users && type && type->holds_user_pointer) ||
          (target.kind == Target::Kind::Stack && (holds_pointer || cell.value.is_argument()) &&
           cell.end - cell.begin == 8 && type && type->is_record())) {
        want(Reach::Tree);
        interest.is_vital = true;
      }
      if (!cell.value.origins.empty() && target.kind == Target::Kind::Stack) want(Reach::File);
      if (depth < max_pointer_depth && target.kind == Target::Kind::Stack) {
        add_interest_in_memory(cell.value, depth + 1, interest);
      }
    }
  }
}

Evaluator::Interest Evaluator::interest_in(Arguments arguments) {
  Interest interest;
  const bool takes_callback = llvm::any_of(arguments, [](const Argument& argument) {
    return argument.value.points_to(Target::Kind::Function);
  });
  for (const auto& [value, type] : arguments) {
    const bool is_number = type->kind != code::Type::Kind::Pointer;
    const bool is_wide = type->size == 8;
    interest.takes_command |= value.command_bits & ordinal_bits && is_number;
    interest.is_vital |=
        follows_data() && value.points_to(Target::Kind::User) &&
        (type->is_user_address || (is_wide && question_.aim != Aim::Stream &&
                                   (!is_number || !value.is_computed || value.targets[0].offset)));
    const bool is_data =
        follows_data() && !value.origins.empty() && (is_wide || value.is_argument());
    if (is_data || value.command_bits)
      interest.reach = std::max(interest.reach.value_or(Reach::File), Reach::File);
    if (follows_data() && is_wide && value.is_exact() && question_.aim != Aim::Stream) {
      interest.reach = std::max(*interest.reach, Reach::Module);
    }
    Interest in_memory;
    add_interest_in_memory(value, 0, in_memory);
    // Outside the module, a function that takes plain bytes does not know the record. It may hand
    // them to a callback that does.
    if (in_memory.reach == Reach::Tree && !is_number && !takes_callback &&
        !type.type(type->element)->is_record()) {
      in_memory = {.reach = Reach::Module, .takes_record = in_memory.takes_record};
    }
    interest.reach = std::max(interest.reach, in_memory.reach);
    interest.is_vital |= in_memory.is_vital;
    interest.takes_record |= in_memory.takes_record;
  }
  interest.is_vital |= interest.takes_command;
  if (interest.is_vital) interest.reach = Reach::Tree;
  if (question_.aim == Aim::Stream && interest.reach > Reach::Module && !interest.is_vital) {
    interest.reach = Reach::Module;
  }
  return interest;
}

Value Evaluator::pass_over(const Node& node, StringRef name, Arguments arguments) {
  trace_.work.insert(&node);
  for (const auto& [index, argument] : llvm::enumerate(arguments)) {
    const Site site = site_of(name, index);
    if (!argument.type->is_aggregate()) note_use(node, site, argument.value);
    escape(node, site, argument.value,
           !argument.type->points_to_const && !argument.type->is_aggregate(), 0);
  }
  Value result = Value::unknown();
  result.source = llvm::hash_value(name);
  // Such a function may only turn the value around, as a byte swap does.
  if (arguments.size() == 1 && type_of(node)->kind == code::Type::Kind::Integer) {
    result.origins = arguments[0].value.origins;
    result.is_computed = true;
  }
  return result;
}

Value Evaluator::call_function(const Node& node, code::SymbolRef function, Arguments arguments) {
  const KnownFunction* known = known_function(function.name());
  if (known && known->effect != Effect::Parsed) return call_known(node, *known, arguments);
  Interest interest = interest_in(arguments);
  // A table of handlers may name a function of any module.
  if (interest.takes_record && child(node, 0).op != code::Op::Function)
    interest.reach = Reach::Tree;
  const auto is_local_record = [](const Argument& argument) {
    const code::TypeRef type = argument.value.pointee;
    return type && type->is_record() &&
           llvm::any_of(argument.value.targets, std::mem_fn(&Target::is_tracked));
  };
  const bool may_convert = follows_data() && function->body &&
                           function->node_count <= largest_converter &&
                           llvm::count_if(arguments, is_local_record) > 1 &&
                           llvm::any_of(arguments, [&](const Argument& it) {
                             return is_local_record(it) && it.value.pointee->is_public;
                           });
  if (may_convert && !interest.reach) interest.reach = Reach::File;
  const bool is_side_call =
      !interest.is_vital && !interest.takes_record && !function->meets_user && !may_convert;
  if (is_side_call && (side_calls_ >= max_side_calls || steps_ > limits::steps / 10))
    interest.reach.reset();
  const llvm::SaveAndRestore deeper(side_calls_, is_side_call ? side_calls_ + 1 : 0);
  const bool is_small = function->body && (known || function->node_count <= tiny_function);
  if (!interest.reach && !is_small && !(follows_data() && function->meets_user)) {
    return pass_over(node, function.name(), arguments);
  }
  const code::SymbolRef defined =
      linker_.definition(function, interest.reach.value_or(Reach::File));
  if (!defined) {
    if (interest.is_vital && !function->is_passed_over &&
        !StringRef(function.name()).starts_with("__builtin_")) {
      add_gap(Gap::Kind::NoSource, node, function.name(), interest.takes_command);
    }
    return pass_over(node, function.name(), arguments);
  }
  // A handler may call itself once, with another command.
  if (llvm::count(active_, defined.entry) > (interest.takes_command || interest.is_vital ? 1 : 0)) {
    // A device that is stacked on another only seems to call its own handler.
    const bool is_handler =
        llvm::any_of(std::array{table_.native, table_.compat},
                     [&](code::SymbolRef own) { return own && own.name() == function.name(); });
    if (interest.takes_command && question_.aim == Aim::Dispatch && !is_handler)
      add_gap(Gap::Kind::Depth, node, function.name(), /*takes_command=*/true);
    return pass_over(node, function.name(), arguments);
  }
  if (question_.aim == Aim::Discover && !is_small) {
    Site visit = site_of(defined.entry);
    for (const Argument& argument : arguments) {
      visit = site_of(
          visit, argument.value.command_bits,
          argument.value.targets.empty() ? nullptr : argument.value.targets[0].symbol.entry);
    }
    if (interest.takes_command && type_of(node)->size == 8 && !noted_.insert(visit).second) {
      return pass_over(node, function.name(), arguments);
    }
  }
  if (active_.size() >= limits::call_depth) {
    add_gap(Gap::Kind::Depth, node, function.name(), interest.takes_command);
    return pass_over(node, function.name(), arguments);
  }
  return enter(defined, arguments);
}

Value Evaluator::call_through_state(const Node& node, const Value& callee, Arguments arguments) {
  const code::FieldRef slot = callee.loaded_from;
  const StringRef name = slot ? StringRef(slot.name()) : "";
  const Interest interest = interest_in(arguments);
  if (slot && is_handler_slot(slot)) {
    trace_.hands_on = true;
    return Value::of(no_such_command);
  }
  // A core hands a driver a record that it has copied already.
  const bool gives_address = llvm::any_of(arguments, [](const Argument& argument) {
    return argument.value.points_to(Target::Kind::User) && argument.type->size == 8;
  });
  const bool is_drivers_business =
      slot && !gives_address && llvm::any_of(table_kinds(), [&](const TableKind& kind) {
        return kind.record == slot.string(slot.type(slot->record)->record_name);
      });
  if (interest.is_vital && !is_drivers_business)
    add_gap(Gap::Kind::Pointer, node, name, interest.takes_command);
  return pass_over(node, name, arguments);
}

Value Evaluator::call(const Node& node) {
  Value callee = value_of(child(node, 0));
  llvm::SmallVector<Argument, 4> arguments;
  for (std::size_t i = 1; i < node.child_count; ++i) {
    Value value = value_of(child(node, i), Need::Moved);
    const code::TypeRef type = type_of(child(node, i));
    const code::TypeRef pointee = type.type(type->element);
    if (!value.pointee && type->kind == code::Type::Kind::Pointer && pointee->is_record())
      value.pointee = pointee;
    arguments.push_back({std::move(value), type});
  }
  if (!memory_.is_reached) return {};

  if (callee.targets.empty() && callee.loaded_from && !is_handler_slot(callee.loaded_from) &&
      interest_in(arguments).reach >= Reach::Module) {
    for (const BindingRef binding : linker_.bindings(callee.loaded_from, file())) {
      callee.join(value_in(*binding.file, binding.file->nodes[binding->value]));
    }
    if (!callee.targets.empty()) callee.rest = Value::Rest::Nothing;
  }
  // The kernel would not call a null pointer, so that path ends here.
  const Memory before =
      callee.targets.size() > 1 || callee.rest != Value::Rest::Nothing ? memory_ : Memory{};
  Memory after;
  Value result;
  const auto finish = [&](const Value& returned) {
    if (memory_.is_reached) result.join(returned);
    after.join(std::exchange(memory_, before));
  };
  for (const Target& target : callee.targets) {
    if (target.kind == Target::Kind::Function)
      finish(call_function(node, target.symbol, arguments));
  }
  if (callee.rest != Value::Rest::Nothing) finish(call_through_state(node, callee, arguments));
  memory_ = std::move(after);
  for (std::int64_t& number : result.numbers) number = wrap(number, *type_of(node));
  return result.is_empty() ? Value::unknown() : result;
}

Value Evaluator::call_known(const Node& node, const KnownFunction& known, Arguments arguments) {
  const auto argument = [&](int index) {
    if (index < 0 || std::cmp_greater_equal(index, arguments.size())) return Value::unknown();
    Value value = arguments[index].value;
    // An iterator stands for the program's buffer, and its type says nothing of that.
    if (known.returns_size && value.points_to(Target::Kind::User))
      value.pointee = value.record = {};
    return value;
  };
  const code::Type word{.size = 8};
  Value to = argument(known.to);
  Value from = argument(known.from);
  Value size = argument(known.size);
  if (known.count >= 0) size = compute(code::Operator::Multiply, size, argument(known.count), word);
  if (const std::optional<std::int64_t> stated = argument(known.user_size).number();
      known.user_size >= 0) {
    // The rest of the kernel's record is cleared.
    if (known.effect == Effect::CopyIn) {
      const std::int64_t whole = length_of(size, to);
      fill(node, to, whole, {{.kind = Cell::Kind::Zero, .end = whole}});
    }
    size =
        stated && size.number() ? Value::of(std::min(*stated, *size.number())) : Value::unknown();
  }
  if (known.effect != Effect::Identity && known.effect != Effect::Harmless) {
    for (const auto& [index, given] : llvm::enumerate(arguments)) {
      if (given.value.is_exact())
        note_read(node, site_of(&node, index), given.value, Need::Certain);
    }
  }

  switch (known.effect) {
    case Effect::CopyIn:
      copy_in(node, to, from, size);
      return known.returns_size ? size : Value::of(0);
    case Effect::CopyOut:
      copy_out(node, to, from, size);
      return known.returns_size ? size : Value::of(0);
    case Effect::DuplicateIn:
    case Effect::Duplicate: {
      Value buffer = allocate(/*is_zeroed=*/false);
      if (known.effect == Effect::DuplicateIn) copy_in(node, buffer, from, size);
      if (known.effect == Effect::Duplicate) copy(node, buffer, from, length_of(size, from));
      return buffer;
    }
    case Effect::StringIn:
      copy_in(node, allocate(/*is_zeroed=*/false), Value{.targets = as_user_address(from).targets},
              size);
      return pass_over(node, "", arguments);
    case Effect::ClearOut:
      copy_out(node, to, allocate(/*is_zeroed=*/true), size);
      return Value::of(0);
    case Effect::UserAddress:
      from.is_unlocked = true;
      return as_user_address(std::move(from));
    case Effect::Copy:
      copy(node, to, from, std::min(length_of(size, to), length_of(size, from)));
      return to;
    case Effect::Set:
    case Effect::Fill: {
      const bool clears = known.effect == Effect::Set && (known.from < 0 || from.number() == 0);
      const std::int64_t length = length_of(size, to);
      const Cell cell{.kind = clears ? Cell::Kind::Zero : Cell::Kind::Kernel, .end = length};
      if (known.effect == Effect::Fill) escape(node, site_of(&node), from, /*is_written=*/false, 0);
      if (length != unbounded || (clears && !to.field)) fill(node, to, length, {cell});
      return Value::unknown();
    }
    case Effect::Allocate:
    case Effect::AllocateZeroed: {
      // kcalloc() asks for zeroes with a flag, so plain memory can hold anything.
      return allocate(known.effect == Effect::AllocateZeroed);
    }
    case Effect::Ignored:
      return Value::unknown();
    case Effect::Inspect:
      for (const auto& [index, given] : llvm::enumerate(arguments)) {
        escape(node, site_of(&node, index), given.value, /*is_written=*/false, 0);
      }
      return Value::unknown();
    case Effect::Identity:
      return from;
    case Effect::Sum:
    case Effect::Product:
      return compute(known.effect == Effect::Sum ? code::Operator::Add : code::Operator::Multiply,
                     argument(0), argument(1), word);
    case Effect::Failure:
      llvm::erase(from.numbers, 0);
      return {.numbers = from.numbers, .rest = Value::Rest::Negative};
    case Effect::Zero:
    case Effect::One:
      return Value::of(known.effect == Effect::One);
    case Effect::IsCompat:
      return Value::of(question_.caller != Caller::Native);
    case Effect::IsI386:
    case Effect::IsX32:
      trace_.asks_abi = true;
      return Value::of(question_.caller ==
                       (known.effect == Effect::IsX32 ? Caller::X32 : Caller::I386));
    case Effect::CallNative:
      return table_.native ? call_function(node, table_.native, arguments) : Value::unknown();
    default:
      for (const auto& [index, given] : llvm::enumerate(arguments)) {
        note_read(node, site_of(&node, index), given.value, Need::Certain);
      }
      return Value::unknown();
  }
}

}  // namespace abiparity::audit
