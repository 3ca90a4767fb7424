#include "kernel_audit/verdict/entry_faults.hpp"

#include "kernel_audit/entries/operations.hpp"
#include "kernel_audit/ir/tree_walk.hpp"

namespace abiparity::audit {
namespace {

using symbolic::Appetite;
using symbolic::Term;
using symbolic::Trace;

constexpr symbolic::Effort entry_efforts[] = {{Appetite::Records, 1, 2000, 30'000},
                                              {Appetite::Dispatch, 1, 2000, 200'000}};

class TwoRuns {
 public:
  TwoRuns(const RoutePair& routes, const Route& pinned) : world(routes.is_big_endian) {
    pin(world, pinned.pins);
    for (const symbolic::Effort effort : entry_efforts) {
      native = plain_run(world, routes.linker, routes.native, routes.dispatch, effort);
      if (native.is_exhausted) continue;
      compat = plain_run(world, routes.linker, routes.compat, routes.dispatch, effort);
      is_whole = !compat.is_exhausted;
      if (is_whole) break;
    }
  }

  symbolic::World world;
  symbolic::Terms& terms = world.terms;
  symbolic::Solver solver{terms};
  Trace native;
  Trace compat;
  bool is_whole = false;
};

/// The record whose size a constant is, if a 32-bit program has another size for it.
std::optional<Shape> other_size_in(code::ConstantRef constant, ProgramView& programs,
                                   Program program) {
  const code::TypeRef type =
      constant && !constant->is_ioctl ? constant.type(constant->measured) : code::TypeRef();
  if (!type || !type->is_record() || !type->is_public || !type->is_wide ||
      type->size != constant->value)
    return std::nullopt;
  std::optional<Shape> shape = programs.shape_of(type, program);
  return shape && shape->user_size() != shape->kernel_size() ? shape : std::nullopt;
}

/// The record that the call was found to misread, if the kernel takes it as such.
std::optional<Shape> misread_record(const CallFacts& facts) {
  if (facts.cause != CallCause::Unconverted || !facts.user_record || !facts.kernel_record ||
      facts.user_record->size == facts.kernel_record->size)
    return std::nullopt;
  const auto whole = [](const RecordPtr& record) {
    return Member{.bit_size = record->size * 8, .type = {.record = record}};
  };
  return Shape{whole(facts.user_record), whole(facts.kernel_record)};
}

/// The functions for which `is_wanted` holds, and those on the way to them.
llvm::StringSet<> ways_to(llvm::ArrayRef<symbolic::Frame> frames,
                          llvm::function_ref<bool(code::SymbolRef)> is_wanted) {
  llvm::StringSet<> names;
  llvm::DenseMap<const code::Symbol*, bool> known;
  for (std::uint32_t index = 1; index < frames.size(); ++index) {
    const code::SymbolRef function = frames[index].function;
    const auto [answer, is_new] = known.try_emplace(function.entry);
    if (is_new) answer->second = is_wanted(function);
    for (std::uint32_t at = index; answer->second && at != 0; at = frames[at].caller.frame)
      names.insert(frames[at].function.name());
  }
  return names;
}

/// Null unless the function has a message of its own.
code::TypeRef message_in(code::SymbolRef function) {
  for (const code::Slot& slot :
       llvm::ArrayRef(function.file->slots).slice(function->first_slot, function->slot_count)) {
    if (record_name_of(function.type(slot.type)) == "struct msghdr")
      return function.type(slot.type);
  }
  return {};
}

Term member_of(symbolic::Terms& terms, code::TypeRef record, const symbolic::Block& block,
               llvm::StringRef name) {
  symbolic::Bytes bytes(terms.fill(terms.constant(0, 8)));
  for (const symbolic::Piece& piece : block.pieces) bytes.store(terms, piece);
  for (const code::Field& field : record.file->fields_of(*record)) {
    if (record.string(field.name) == name)
      return bytes.load(terms, static_cast<std::int64_t>(field.bit_offset / 8),
                        record.type(field.type)->size);
  }
  return terms.constant(0);
}

}  // namespace

std::optional<Proof> find_wide_headers(const RoutePair& routes, const Proof& earlier,
                                       bool is_outward) {
  // The bytes of a struct cmsghdr, whose first member is a size_t.
  constexpr std::int64_t wide_header = 16;
  constexpr std::int64_t narrow_header = 12;
  std::vector<symbolic::Frame> frames = earlier.frames;
  if (frames.size() < 2) {
    symbolic::World world(routes.is_big_endian);
    pin(world, routes.native.pins);
    frames =
        plain_run(world, routes.linker, routes.compat, routes.dispatch, entry_efforts[1]).frames;
  }
  code::TypeRef message;
  Dispatch leading{ways_to(frames, [&](code::SymbolRef function) {
    if (message_in(function)) message = message_in(function);
    return bool{message_in(function)};
  })};
  if (!message) return std::nullopt;

  symbolic::World world(routes.is_big_endian);
  symbolic::Terms& terms = world.terms;
  pin(world, routes.native.pins);
  const Trace trace = plain_run(world, routes.linker, routes.compat, leading, entry_efforts[1]);
  for (const symbolic::Event& event : trace.events) {
    for (const symbolic::Block& block : event.blocks) {
      if (block.route.size() != 1 || block.pieces.empty() ||
          block.pieces.back().end() != message->size ||
          !(member_of(terms, message, block, "msg_controllen")->taints & symbolic::FromProgram) ||
          (is_outward && member_of(terms, message, block, "msg_flags")->high > INT32_MAX))
        continue;
      Proof proof = proof_of(is_outward ? CallCause::Unconverted : CallCause::RecordRefused, trace,
                             event.where);
      CallFacts& facts = proof.diagnosis.facts;
      facts.type = "struct cmsghdr";
      facts.member = "cmsg_len";
      facts.user_bytes = {0, 4};
      facts.kernel_bytes = {0, 8};
      facts.is_outward = is_outward;
      facts.witness = {{}, Witness::Shows::Size, facts.type, wide_header, narrow_header};
      return proof;
    }
  }
  return std::nullopt;
}

std::optional<Proof> find_refused_size(const RoutePair& routes, const Proof& earlier,
                                       ProgramView& programs, Program program) {
  const std::optional<Shape> misread = misread_record(earlier.diagnosis.facts);
  const auto measured_by = [&](code::ConstantRef constant, std::uint64_t value) {
    std::optional<Shape> shape = other_size_in(constant, programs, program);
    return !shape && misread && value == misread->kernel.bit_size / 8 ? misread : shape;
  };
  // A run that made too many terms has left no frames.
  const std::vector<symbolic::Frame> only_handler{{}, {routes.compat.request.native}};
  Dispatch leading{ways_to(
      earlier.frames.size() > 1 ? earlier.frames : only_handler, [&](code::SymbolRef function) {
        bool result = false;
        walk(function, [&](const code::Node& node) {
          const code::ConstantRef constant{
              function.file,
              &function.file->constants[node.op == code::Op::Integer ? node.detail : 0]};
          result = result || (node.op == code::Op::Integer && measured_by(constant, node.value));
        });
        return result;
      })};
  if (leading.functions.empty()) return std::nullopt;
  for (const llvm::StringRef name : routes.dispatch.functions.keys())
    leading.functions.insert(name);

  symbolic::World world(routes.is_big_endian);
  symbolic::Terms& terms = world.terms;
  pin(world, routes.native.pins);
  const Trace trace = plain_run(world, routes.linker, routes.compat, leading, entry_efforts[1]);
  if (trace.is_exhausted) return std::nullopt;
  symbolic::Solver solver(terms);
  const Term goes_on = terms.both(trace.assumed, terms.either(trace.succeeds, trace.is_cut));
  for (const symbolic::Comparison& it : trace.comparisons) {
    const std::optional<Shape> shape = measured_by(it.constant, it.number->value);
    if (!shape || !shape->kernel.type.record) continue;
    // Code that also holds the length to the program's size has a twin, and may ask for more.
    if (llvm::any_of(trace.comparisons, [&](const symbolic::Comparison& other) {
          return other.term == it.term && other.number->is(shape->user_size()) && other.constant &&
                 other.constant->measured;
        }))
      continue;
    const Term is_users = terms.equal(it.term, terms.constant(shape->user_size(), it.term->width));
    if (!solver.ask(terms.both(goes_on, is_users)).is_impossible() ||
        !solver.ask(terms.both(goes_on, terms.equal(it.term, it.number))).model)
      continue;
    Proof proof = proof_of(CallCause::RecordRefused, trace, it.where);
    CallFacts& facts = proof.diagnosis.facts;
    facts.user_record = shape->user.type.record;
    facts.kernel_record = shape->kernel.type.record;
    facts.type = facts.kernel_record->name;
    facts.witness = {
        {}, Witness::Shows::Size, facts.type, shape->kernel_size(), shape->user_size()};
    return proof;
  }
  return std::nullopt;
}

std::optional<Proof> find_lost_sign(const RoutePair& routes) {
  for (const auto [index, part] : routes.compat.operands) {
    const Register& place = routes.native.registers[index];
    if (part != Operand::Part::Low || !place.is_signed || place.bytes != 4) continue;
    TwoRuns runs(routes, routes.native);
    symbolic::Terms& terms = runs.terms;
    const Term value = value_in(terms, place);
    const Term is_negative =
        terms.both(terms.is_negative(value), terms.both(runs.native.assumed, runs.compat.assumed));
    if (!runs.is_whole || runs.native.succeeds == runs.compat.succeeds ||
        !runs.solver
             .ask(terms.both(is_negative, terms.either(runs.native.succeeds, runs.native.is_cut)))
             .is_impossible())
      continue;
    const Term fault =
        terms.both(is_negative, terms.both(runs.native.returns, runs.compat.succeeds));
    std::optional<symbolic::Model> model = runs.solver.ask(fault).model;
    if (!model) continue;
    simplify_input(fault, *model);
    const code::SymbolRef entry = routes.compat.request.native;
    Proof proof = proof_of(CallCause::UnextendedArgument, runs.compat, {entry.file, entry->place});
    proof.diagnosis.facts.member = place.name;
    proof.diagnosis.facts.witness = {
        {{place.name, static_cast<std::int32_t>(model->value_of(value))}},
        Witness::Shows::Acceptance,
        "",
        static_cast<std::int32_t>(model->value_of(runs.native.result))};
    return proof;
  }
  return std::nullopt;
}

std::optional<Route> marked(Route route) {
  const auto mark = std::ranges::find(route.pins, Selector{marked_register}, &Pin::selector);
  if (mark == route.pins.end()) return std::nullopt;
  mark->value = 1;
  return route;
}

std::optional<Proof> find_refused_mark(const RoutePair& routes) {
  const std::optional<Route> pinned = marked(routes.native);
  if (!pinned) return std::nullopt;
  TwoRuns runs(routes, *pinned);
  if (!runs.is_whole || runs.native.succeeds == runs.compat.succeeds) return std::nullopt;
  symbolic::Terms& terms = runs.terms;
  const Term states_error = terms.map_choices(runs.compat.result, [&](Term result) {
    return result->is_constant() ? terms.is_negative(result) : terms.truth(false);
  });
  Term fault = terms.both(terms.both(runs.native.succeeds, runs.native.assumed),
                          terms.both(runs.compat.returns, states_error));
  // The address is copied before the handler is called.
  for (const symbolic::Move& move : runs.compat.moves) {
    const bool is_programs =
        move.from && runs.world[move.from->object].kind == symbolic::Object::Kind::Program;
    if (is_programs && !move.where.file->is_built_in)
      fault = terms.both(fault, terms.negation(move.guard));
  }
  std::optional<symbolic::Model> model = runs.solver.ask(fault).model;
  if (!model) return std::nullopt;
  // If other state lets the same flags through, something else than the mark may have stopped them.
  const Term flags = value_in(terms, {"flags"});
  const Term has_flags = terms.equal(flags, terms.constant(model->value_of(flags), flags->width));
  if (!runs.solver.ask(terms.both(has_flags, terms.both(runs.compat.succeeds, runs.compat.assumed)))
           .is_impossible())
    return proof_of(CallCause::Unconfirmed, runs.compat);
  Proof proof = proof_of(CallCause::FlagRefused, runs.compat);
  proof.diagnosis.facts.witness = {
      .compat = static_cast<std::int32_t>(model->value_of(runs.compat.result))};
  return proof;
}

}  // namespace abiparity::audit
