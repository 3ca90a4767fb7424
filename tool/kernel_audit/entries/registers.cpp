#include "kernel_audit/entries/registers.hpp"

namespace abiparity::audit {
namespace {

using symbolic::Term;
using symbolic::Terms;

Term source_of(Terms& terms, const Register& place) {
  return terms.source(symbolic::Origin::Program, place.name, nullptr,
                      place.is_untyped ? symbolic::FromArgument : 0);
}

}  // namespace

Term value_in(Terms& terms, const Register& place) {
  const Term value = terms.read(source_of(terms, place), 0, place.bytes);
  return terms.resize(terms.resize(value, value->width - place.is_half_used), value->width);
}

Term wide_value_in(Terms& terms, const Register& place) {
  return terms.resize(value_in(terms, place), 64, place.is_signed);
}

Term part_of(Terms& terms, Term wide, Operand::Part part) {
  using Part = Operand::Part;
  if (part == Part::Whole) return wide;
  if (part == Part::Nothing) return terms.constant(0);
  return terms.resize(terms.extract(wide, part == Part::High ? 32 : 0, 32), 64,
                      part == Part::SignedLow);
}

void pin(symbolic::World& world, const Selector& selector, Term value) {
  Terms& terms = world.terms;
  Term source = source_of(terms, selector.place);
  if (selector.offset) {
    const Term address = terms.resize(value_in(terms, selector.place), 32);
    source =
        world[world.object_behind(address, symbolic::Object::Kind::Program)].initial->background();
  }
  terms.fix(source, selector.offset.value_or(0), terms.resize(value, selector.bytes * 8));
}

void pin(symbolic::World& world, llvm::ArrayRef<Pin> pins) {
  for (const Pin& it : pins) pin(world, it.selector, world.terms.constant(it.value));
}

}  // namespace abiparity::audit
