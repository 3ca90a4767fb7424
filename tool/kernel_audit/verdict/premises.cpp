#include "kernel_audit/verdict/premises.hpp"

#include "kernel_audit/ir/tree_walk.hpp"

namespace abiparity::audit {
namespace {

using symbolic::Kind;
using symbolic::Reads;
using symbolic::Term;
using symbolic::Terms;
using symbolic::Trace;

/// The symbols that code of the 32-bit run alone branches on.
Reads converters_selectors(const Trace& native, const Trace& compat) {
  llvm::DenseSet<const code::Node*> shared;
  for (const auto& [node, condition] : native.branches) shared.insert(node);
  std::vector<Term> conditions;
  for (const auto& [node, condition] : compat.branches) {
    if (!shared.contains(node)) conditions.push_back(condition);
  }
  return reads_in(conditions, nullptr);
}

/// A member by which a converter chooses its way both in and out, such as the tag of a union, is
/// left as it is by the calls in between that are not followed.
Term selectors_stay(Terms& terms, const Trace& native, const Trace& compat) {
  Term result = terms.truth(true);
  if (compat.overwritten.empty()) return result;
  const Reads selectors = converters_selectors(native, compat);
  llvm::DenseMap<Term, bool> known;
  const auto stays = [&](const auto& self, Term read) -> bool {
    if (read->a->origin() == symbolic::Origin::Program) return selectors.contains(read);
    if (const auto [entry, is_new] = known.try_emplace(read); !is_new) return entry->second;
    bool is_selector = false;
    for (const symbolic::Overwritten& it : compat.overwritten) {
      if (it.source != read->a) continue;
      symbolic::Bytes before(terms.fill(terms.constant(0, 8)));
      for (const symbolic::Piece& piece : it.pieces) before.store(terms, piece);
      const Term old = before.load(terms, read->offset(), read->width / 8);
      terms.map_choices(old, [&](Term part) {
        if (part->kind == Kind::Read && self(self, part)) is_selector = true;
        return part;
      });
      if (is_selector)
        result = terms.both(result, terms.either(terms.negation(it.guard), terms.equal(read, old)));
    }
    return known[read] = is_selector;
  };
  for (const Term read : selectors) stays(stays, read);
  return result;
}

/// The values that reach the kernel's memory, a call, or a branch.
std::vector<Term> values_used(const Trace& trace) {
  std::vector<Term> used(llvm::make_second_range(trace.branches).begin(),
                         llvm::make_second_range(trace.branches).end());
  const auto add_pieces = [&](llvm::ArrayRef<symbolic::Piece> pieces) {
    for (const symbolic::Piece& piece : pieces) used.push_back(piece.term);
  };
  for (const symbolic::Written& it : trace.state) {
    add_pieces(it.bytes->pieces());
    for (const symbolic::Block& block : it.blocks) add_pieces(block.pieces);
  }
  for (const symbolic::Event& event : trace.events) {
    llvm::append_range(used, event.arguments);
    for (const symbolic::Block& block : event.blocks) add_pieces(block.pieces);
  }
  return used;
}

/// Linux marks each pointer to a program's memory, and has sparse check that. So one in its own
/// headers that lacks the mark is for the kernel's use.
bool is_for_kernel(const Linker& linker, const Trace& native, const Cell& cell) {
  return llvm::any_of(native.views, [&](const symbolic::View& view) {
    const code::TypeRef type = view.type;
    return type && type->is_public && type->is_record() && type_name(type) == cell.holder &&
           linker.is_in_tree(*type.file) &&
           llvm::any_of(type.file->fields_of(*type), [&](const code::Field& field) {
             return type.string(field.name) == cell.member &&
                    !type.type(field.type)->is_user_address;
           });
  });
}

/// Some code puts an address of the kernel's into the member.
bool is_given_address(const code::File& file, const Cell& cell) {
  return llvm::any_of(file.nodes, [&](const code::Node& node) {
    const bool is_assigned =
        node.op == code::Op::Assign && file.child(node, 0).op == code::Op::Member;
    if (!is_assigned && node.op != code::Op::Element) return false;
    const code::Field& field = file.fields[is_assigned ? file.child(node, 0).detail : node.detail];
    return uncast(file, file.child(node, is_assigned)).op == code::Op::Address &&
           file.strings[field.name] == cell.member &&
           file.strings[file.types[field.record].record_name] == cell.holder;
  });
}

/// The run keeps the pointer, as it would a program's cookie, and never goes where it leads.
bool is_only_kept(Terms& terms, const Trace& native, Term pointer) {
  std::vector<Term> stored;
  for (const symbolic::Written& it : native.state) {
    for (const symbolic::Piece& piece : it.bytes->pieces()) stored.push_back(piece.term);
    for (const symbolic::Block& block : it.blocks) {
      for (const symbolic::Piece& piece : block.pieces) stored.push_back(piece.term);
    }
  }
  const auto is_pointer = [&](Term it) {
    return it && it->width >= pointer->width && terms.resize(it, pointer->width) == pointer;
  };
  return llvm::any_of(reads_in(stored, nullptr), is_pointer) &&
         llvm::none_of(reads_in(values_used(native), nullptr),
                       [&](Term read) { return is_pointer(read->a->a); });
}

/// A pointer for the kernel's use, which a converter leaves out, is null.
Term kernels_pointers_are_null(symbolic::World& world, const Linker& linker, const Layout& layout,
                               const Trace& native, const Trace& compat) {
  Term result = world.terms.truth(true);
  for (const auto& [id, region] : layout.regions) {
    for (const Cell& cell : region.cells) {
      if (!cell.is_pointer || !is_for_kernel(linker, native, cell)) continue;
      const Term value = meant(world, id, cell);
      const bool is_address = llvm::any_of(native.references, [&](const symbolic::Reference& it) {
        return world[it.region].key == value;
      });
      if (!is_address &&
          (is_given_address(*native.frames[1].function.file, cell) ||
           !is_only_kept(world.terms, native, value)) &&
          !reads_in(values_used(compat), nullptr).contains(value))
        result = world.terms.both(result, world.terms.is_zero(value));
    }
  }
  return result;
}

/// C allows a bool two values, and POSIX no negative fraction of a second.
Term members_are_valid(symbolic::World& world, const Layout& layout) {
  Terms& terms = world.terms;
  Term result = terms.truth(true);
  for (const auto& [id, region] : layout.regions) {
    for (const Cell& cell : region.cells) {
      if (cell.is_bool)
        result = terms.both(result, terms.less(meant(world, id, cell), terms.constant(2, 8)));
      if (cell.is_number && ((cell.holder == "struct timeval" && cell.member == "tv_usec") ||
                             (cell.holder == "struct timespec" && cell.member == "tv_nsec")))
        result = terms.both(result, terms.negation(terms.is_negative(meant(world, id, cell))));
      // Nor a whole second, so a 32-bit program may leave anything in this one's upper half.
      if (cell.is_number && cell.holder == "struct __kernel_timespec" && cell.member == "tv_nsec")
        result =
            terms.both(result, terms.less(meant(world, id, cell), terms.constant(1'000'000'000)));
    }
  }
  return result;
}

/// Whether the run makes the highest 64-bit number of the highest 32-bit one.
bool widens_highest(Terms& terms, const Trace& trace, Term value) {
  symbolic::Model model(terms.is_big_endian());
  model.set(value, UINT32_MAX);
  std::vector<Term> open = values_used(trace);
  llvm::DenseSet<Term> seen;
  while (!open.empty()) {
    const Term term = open.back();
    open.pop_back();
    if (!term || !(term->all_taints & symbolic::FromProgram) || !seen.insert(term).second) continue;
    if (term->kind == Kind::Choice && term->width == 64 &&
        llvm::is_contained({term->b, term->c}, terms.resize(value, 64)) &&
        model.value_of(term) == UINT64_MAX)
      return true;
    open.insert(open.end(), {term->a, term->b, term->c});
  }
  return false;
}

/// An unsigned long whose highest value the converter maps to the highest of 64 bits means "no
/// limit" by that on each side. It is taken to hold another value.
Term limits_are_finite(symbolic::World& world, const Layout& layout, const Trace& native,
                       const Trace& compat) {
  Terms& terms = world.terms;
  Term result = terms.truth(true);
  for (const symbolic::Comparison& it : compat.comparisons) {
    if (!it.is_equality || it.number->value != UINT32_MAX ||
        llvm::any_of(native.comparisons, [&](const symbolic::Comparison& other) {
          return other.where.is_at(it.where);
        }))
      continue;
    const Term value = terms.resize(it.term, 32);
    const Cell* cell = value->kind == Kind::Read
                           ? cell_of(world, layout, value->a, value->offset()).second
                           : nullptr;
    if (cell && !cell->is_signed && cell->native.size > cell->compat.size &&
        widens_highest(terms, compat, value))
      result = terms.both(result, terms.unequal(it.term, it.number));
  }
  return result;
}

/// No pointer is null that this run tests and the other does not.
Term own_pointer_tests_pass(Terms& terms, const Trace& run, const Trace& other) {
  Term result = terms.truth(true);
  for (const Term pointer : run.tested_pointers) {
    if (!other.tested_pointers.contains(pointer))
      result = terms.both(result, terms.negation(terms.is_zero(pointer)));
  }
  return result;
}

Term are_equal_keys(Terms& terms, Term one, Term other) {
  if (one == other) return terms.truth(true);
  if (one->kind == Kind::Pair && other->kind == Kind::Pair)
    return terms.both(are_equal_keys(terms, one->a, other->a),
                      are_equal_keys(terms, one->b, other->b));
  return one->is_array() || one->width != other->width ? terms.truth(false)
                                                       : terms.equal(one, other);
}

}  // namespace

Term congruence(Terms& terms, Term condition, symbolic::Model& model) {
  Term result = terms.truth(true);
  std::map<std::tuple<std::uint64_t, std::uint64_t, unsigned, std::uint64_t>, Term> first_reads;
  const auto tie = [&](Term first, Term read) {
    if (model.value_of(first) != model.value_of(read))
      result = terms.both(
          result, terms.either(terms.negation(are_equal_keys(terms, first->a->a, read->a->a)),
                               terms.equal(first, read)));
  };
  const Reads reads = reads_in(condition, nullptr);
  llvm::DenseMap<Term, Term> by_place;
  for (const auto& [read, replayed] :
       llvm::zip(reads, as_replayed(terms, reads.getArrayRef(), model))) {
    tie(by_place.try_emplace(replayed, read).first->second, read);
    const Term key = read->a->a;
    // Two plain pointers are taken to lead to different memory.
    if (!key || key->kind == Kind::Read || read->a->origin() == symbolic::Origin::Unfollowed)
      continue;
    tie(first_reads
            .try_emplace({read->a->value, read->value, read->width, model.value_of(key)}, read)
            .first->second,
        read);
  }
  return result;
}

Term refusal_matters(symbolic::World& world, const Reading& reading, const Trace& native,
                     const Trace& compat) {
  Terms& terms = world.terms;
  Term result = terms.truth(true);
  for (const Term it : reading.error_numbers) result = terms.both(result, terms.negation(it));
  for (const auto& [id, region] : reading.layout.regions) {
    for (const Cell& cell : region.cells) {
      for (std::int64_t at = 0; cell.is_padding && at < cell.native.size; ++at)
        result = terms.both(
            result, terms.is_zero(world[id].initial->load(terms, cell.native.offset + at, 1)));
    }
  }
  result = terms.both(result, own_pointer_tests_pass(terms, native, compat));
  for (const symbolic::Reference& it : compat.references) {
    const Term is_invalid = terms.either(it.is_wild, terms.is_zero(world[it.region].key));
    result = terms.both(result, terms.negation(terms.both(it.guard, is_invalid)));
  }
  for (const std::int32_t error : symbolic::interruptions)
    result = terms.both(result, terms.unequal(native.result, terms.constant(error, 32)));
  return result;
}

Term premises(symbolic::World& world, const Linker& linker, const Reading& reading,
              const Trace& native, const Trace& compat) {
  Terms& terms = world.terms;
  Term result = terms.truth(true);
  for (const Term premise :
       {native.assumed, compat.assumed, selectors_stay(terms, native, compat),
        kernels_pointers_are_null(world, linker, reading.layout, native, compat),
        members_are_valid(world, reading.layout),
        limits_are_finite(world, reading.layout, native, compat)})
    result = terms.both(result, premise);
  // Compat code often makes sure of pointers that the native code simply uses.
  result = terms.both(result, own_pointer_tests_pass(terms, compat, native));
  for (const symbolic::Reference& it : native.references)
    result = terms.both(result, terms.negation(terms.both(it.guard, it.is_wild)));
  return result;
}

}  // namespace abiparity::audit
