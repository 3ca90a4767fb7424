#include "kernel_audit/verdict/witness.hpp"

namespace abiparity::audit {
namespace {

using symbolic::Kind;
using symbolic::Model;
using symbolic::Object;
using symbolic::Origin;
using symbolic::Step;
using symbolic::Term;
using symbolic::Trace;
using Is = Difference::Kind;

constexpr std::size_t max_simplified_inputs = 48;
constexpr std::size_t max_shown_inputs = 6;

std::int64_t shown(const Replay& replay, Term term) {
  if (!term) return 0;
  const std::uint64_t value = replay.model.value_of(term);
  const std::int64_t as_signed = llvm::SignExtend64(value, term->width);
  return term->width >= 32 && as_signed < 0 && as_signed >= symbolic::lowest_error
             ? as_signed
             : static_cast<std::int64_t>(value);
}

std::string state_name(const Replay& replay, const Difference& difference) {
  const Object& object = replay.world[*difference.object];
  for (const Trace* trace : {&replay.native, &replay.compat}) {
    for (const Step& step : llvm::reverse(trace->replayed)) {
      if (step.target && step.target->object == difference.object &&
          step.target->offset == difference.offset && !step.name.empty())
        return object.name.empty() ? step.name : object.name + "." + step.name;
    }
  }
  return object.name;
}

/// `pointer` is empty for the argument.
std::string name_behind(const std::string& pointer, const Cell& cell) {
  if (cell.name.empty()) return pointer.empty() ? "*argument" : "*" + pointer;
  return pointer + (pointer.empty() || cell.name.starts_with("[") ? "" : "->") + cell.name;
}

}  // namespace

Witness witness_of(const Replay& replay, const Difference& difference) {
  using Shows = Witness::Shows;
  constexpr Shows by_kind[] = {Shows::Error, Shows::Result,   Shows::Output,   Shows::Output,
                               Shows::State, Shows::Argument, Shows::Argument, Shows::Call,
                               Shows::Call,  Shows::Overrun,  Shows::Address,  Shows::Acceptance};
  Witness result{.shows = by_kind[static_cast<int>(difference.kind)],
                 .native = shown(replay, difference.native),
                 .compat = shown(replay, difference.compat)};
  // A run that is refused may not get as far as the input.
  const Trace& served = difference.kind == Is::Acceptance ? replay.compat : replay.native;
  result.whole_input = input_of(replay.world, replay.registers, replay.reading, served,
                                replay.model, difference.native);
  if (difference.kind == Is::State) result.place = state_name(replay, difference);
  if (!replay.model.holds(replay.native.succeeds))
    result.error = shown(replay, replay.native.result);
  if (difference.cell) result.place = difference.cell->name;
  if (difference.event) result.place = difference.event->name;
  const auto add_input = [&](const std::string& name, Term value, bool is_signed) {
    const std::uint64_t bits = replay.model.value_of(value);
    if (bits && result.inputs.size() < max_shown_inputs)
      result.inputs.push_back({name, is_signed ? llvm::SignExtend64(bits, value->width)
                                               : static_cast<std::int64_t>(bits)});
  };
  if (std::ranges::count(served.references, replay.registers.region,
                         &symbolic::Reference::region) == 0)
    add_input("the argument", replay.registers.argument,
              replay.reading.signed_argument.has_value());
  for (const Register& other : replay.registers.others) {
    const Term value = value_in(replay.world.terms, other);
    const auto leads_there = [&](const symbolic::Reference& it) {
      return replay.world[it.region].key == value;
    };
    if (!value->is_constant() && llvm::none_of(served.references, leads_there))
      add_input(other.name, value, other.is_signed || replay.reading.signed_argument);
  }
  for (const auto& [id, region] : replay.reading.layout.regions) {
    const symbolic::Bytes& bytes = *replay.reading.compat.memory.at(id);
    const std::string pointer =
        id == replay.registers.region
            ? ""
            : name_of_input(replay.world, replay.reading.layout, replay.world[id].key);
    for (const Cell& cell : region.cells) {
      const std::string name = name_behind(pointer, cell);
      const std::int64_t step = cell.is_number ? cell.compat.size : cell.compat.size % 4 ? 1 : 4;
      for (std::int64_t at = 0; at < std::min<std::int64_t>(cell.compat.size, 1024); at += step) {
        add_input(step == cell.compat.size ? name : text("{0} at byte {1}", name, at),
                  bytes.load(replay.world.terms, cell.compat.offset + at, step), cell.is_signed);
      }
    }
  }
  return result;
}

bool is_input(Term read) { return read->a->origin() == Origin::Program; }

void simplify_input(Term fault, Model& model) {
  std::size_t count = 0;
  const Reads reads = reads_in(fault, nullptr);
  model = model.restricted_to(reads.getArrayRef());
  for (const std::uint64_t wanted : {0ULL, 1ULL, ~0ULL}) {
    for (const Term read : reads) {
      const std::uint64_t old = model.value_of(read);
      if (!is_input(read) || old <= 1 || ++count > max_simplified_inputs) continue;
      model.set(read, wanted);
      if (!model.holds(fault)) model.set(read, old);
    }
  }
}

std::string name_of_input(symbolic::World& world, const Layout& layout, Term term) {
  if (term->kind == Kind::SignExtend) return name_of_input(world, layout, term->a);
  if (term->kind == Kind::Concat && term->a->is(0)) return name_of_input(world, layout, term->b);
  if (term->kind != Kind::Read || !is_input(term)) return "";
  if (!term->a->a) return world.terms.name_of(term->a).str();
  const Cell* cell = cell_of(world, layout, term->a, term->offset()).second;
  return cell ? cell->name : "";
}

}  // namespace abiparity::audit
