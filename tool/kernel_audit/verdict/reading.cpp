#include "kernel_audit/verdict/reading.hpp"

namespace abiparity::audit {
namespace {

using symbolic::Bytes;
using symbolic::Kind;
using symbolic::ObjectId;
using symbolic::Term;
using symbolic::Terms;
using symbolic::Trace;

/// How many plain bytes follow a record in the reading that has any.
constexpr std::int64_t sample_payload = 32;

/// A count of bytes is known to mean up to so many records.
constexpr std::int64_t max_sized_records = 16;

using Lengths = llvm::DenseMap<Term, std::pair<std::uint64_t, std::uint64_t>>;

/// The program's values that a term can be, but for a constant that must come to `offset`.
void add_bare_values(Terms& terms, Term term, std::int64_t offset,
                     llvm::SmallVectorImpl<Term>& values, int depth = 0) {
  if (!(term->taints & symbolic::FromProgram) || depth > 8) return;
  if (term->kind == Kind::Read && offset == 0) values.push_back(term);
  if (term->kind == Kind::SignExtend) add_bare_values(terms, term->a, offset, values, depth + 1);
  if (term->kind == Kind::Concat && term->a->is(0))
    add_bare_values(terms, term->b, offset, values, depth + 1);
  if (term->kind == Kind::Add && term->b->is_constant())
    add_bare_values(terms, term->a, offset + llvm::SignExtend64(term->b->value, term->width),
                    values, depth + 1);
  if (term->kind != Kind::Choice) return;
  for (const Term branch : {term->b, term->c})
    add_bare_values(terms, branch, offset, values, depth + 1);
}

/// A value is the length of a region if a copy ends there, or if it is compared with the size of
/// the region's record. It is the place of a payload if it is added to the record's address.
/// Returns whether the length is less than the record's.
bool find_lengths(Terms& terms, const RegionLayout& region, const RegionUse& use,
                  const Trace& survey, Term stream_length, Choices& choices, Lengths& lengths) {
  llvm::SmallVector<Term> sizes;
  llvm::SmallVector<Term> places;
  if (stream_length) sizes.push_back(stream_length);
  for (const RegionUse::Touch& touch : use.touches)
    add_bare_values(terms, touch.move->size, touch.offset, sizes);
  for (const symbolic::Comparison& it : survey.comparisons) {
    const code::TypeRef measured = it.constant && !it.constant->is_ioctl
                                       ? it.constant.type(it.constant->measured)
                                       : code::TypeRef{};
    if (measured && measured->is_record() && measured->is_wide && it.number->is(measured->size) &&
        measured->size == region.shape.kernel_size())
      add_bare_values(terms, it.term, 0, sizes);
  }
  for (const Sighting& sighting : use.shifted)
    add_bare_values(terms, sighting.view->shift, sighting.offset, places);
  if (sizes.empty()) return false;
  llvm::SmallVector<std::pair<std::int64_t, std::int64_t>> options(
      llvm::ArrayRef(region.ends).take_front(2));
  if (region.payload)
    options.emplace_back(region.payload->first + sample_payload,
                         region.payload->second + sample_payload);
  // A record that has grown is also passed in the shorter forms that the code tests for.
  for (const symbolic::Comparison& it : survey.comparisons) {
    llvm::SmallVector<Term> compared;
    add_bare_values(terms, it.term, 0, compared);
    const auto last = llvm::find_if(region.cells, [&](const Cell& cell) {
      return it.number->is(cell.native.offset + cell.native.size);
    });
    if (compared.size() != 1 || !llvm::is_contained(sizes, compared.front()) ||
        last == region.cells.end() || last + 1 == region.cells.end() || region.ends.size() > 1)
      continue;
    const std::pair shorter(it.number->offset(), last->compat.offset + last->compat.size);
    if (!llvm::is_contained(options, shorter)) options.push_back(shorter);
  }
  const auto [native, compat] = options[choices.choose(options.size())];
  for (const Term size : sizes) lengths[size] = {native, compat};
  for (const Term place : places)
    lengths.try_emplace(place, region.payload.value_or(region.ends.front()));
  return native < region.ends.front().first;
}

/// A value that is compared with a negative long means that number, though its type is unsigned.
/// So does one in a range of error numbers that is tested for, as by IS_ERR_VALUE().
Term widened(Terms& terms, Term narrow, Term as_surveyed, unsigned width, const Trace& survey,
             Reading& reading, std::optional<symbolic::Where>* place = nullptr) {
  Term result = terms.resize(narrow, width);
  for (const symbolic::Comparison& it : survey.comparisons) {
    if (it.term != as_surveyed || it.number->width != width) continue;
    const Term cut = terms.resize(it.number, narrow->width);
    if (terms.resize(cut, width) == it.number || terms.resize(cut, width, true) != it.number)
      continue;
    if (it.is_equality) {
      result = terms.choice(terms.equal(narrow, cut), it.number, result);
    } else if (llvm::SignExtend64(it.number->value, width) >= symbolic::lowest_error) {
      const Term is_error = terms.less(cut, narrow);
      result = terms.choice(is_error, terms.resize(narrow, width, true), result);
      reading.error_numbers.push_back(is_error);
    } else {
      continue;
    }
    if (place) *place = it.where;
  }
  return result;
}

void write_region(symbolic::World& world, ObjectId id, const RegionLayout& region,
                  const Trace& survey, const Lengths& lengths, Reading& reading) {
  Terms& terms = world.terms;
  const Term source = world[id].initial->background();
  const auto native = llvm::makeIntrusiveRefCnt<Bytes>(source);
  const auto compat = llvm::makeIntrusiveRefCnt<Bytes>(source);
  native->store(terms, {0, region.native_size(), terms.fill(terms.padding(8))});
  compat->store(
      terms, {0, symbolic::unbounded, terms.source(symbolic::Origin::Beyond, "", world[id].key)});
  compat->store(terms, {0, region.compat_size(), terms.fill(terms.constant(0, 8))});
  if (region.payload) {
    const auto [wide, narrow] = *region.payload;
    native->store(terms, {wide, symbolic::unbounded, source});
    compat->store(terms, {narrow, symbolic::unbounded, terms.shifted(source, wide - narrow)});
    native->store(terms, {region.hole.offset, region.hole.size, terms.fill(terms.padding(8))});
  }
  bool is_alike = region.is_alike;
  for (const Cell& cell : region.cells) {
    if (!cell.is_number) {
      native->store(terms, {cell.native.offset, cell.native.size, source});
      compat->store(terms, {cell.compat.offset, cell.compat.size,
                            terms.shifted(source, cell.native.offset - cell.compat.offset)});
      continue;
    }
    const Term whole = terms.read(source, cell.native.offset, cell.native.size);
    Term narrow = meant(world, id, cell);
    Term wide = cell.is_signed ? terms.resize(narrow, whole->width, true)
                               : widened(terms, narrow, whole, whole->width, survey, reading);
    // A valid fraction of a second has no upper half, which the kernel clears for a 32-bit caller.
    const bool is_fraction = cell.holder == "struct __kernel_timespec" && cell.member == "tv_nsec";
    if (narrow->width == 64 && (is_fraction || survey.addresses.contains(whole)))
      wide = narrow = terms.resize(terms.resize(whole, 32), 64);
    if (const auto length = lengths.find(whole); length != lengths.end()) {
      wide = terms.constant(length->second.first, whole->width);
      narrow = terms.constant(length->second.second, narrow->width);
      reading.fixes_lengths = true;
      is_alike = false;
    }
    native->store(terms, {cell.native.offset, cell.native.size, wide});
    compat->store(terms, {cell.compat.offset, cell.compat.size, narrow});
  }
  reading.native.memory[id] = native;
  // The same terms on both sides leave the solver nothing to do.
  reading.compat.memory[id] = is_alike ? native : compat;
}

/// On which paths a run takes a fork each way.
struct Ways {
  Term chosen = nullptr;
  Term any = nullptr;
  /// No place is taken another way, unless it is taken the chosen way too.
  Term agrees = nullptr;
};

Ways ways_of(Terms& terms, const Fork& fork, const Trace& trace, const RegionUses* uses) {
  const Term never = terms.truth(false);
  std::map<std::pair<ObjectId, std::int64_t>, std::pair<Term, Term>> places;
  const auto note = [&](const symbolic::View& view, const std::string& name) {
    const bool is_chosen = llvm::is_contained(fork.chosen, name);
    if (!is_chosen && !llvm::is_contained(fork.others, name)) return;
    auto& [chosen, other] =
        places.try_emplace({view.object, view.offset}, never, never).first->second;
    (is_chosen ? chosen : other) = terms.either(is_chosen ? chosen : other, view.guard);
  };
  if (!fork.region) {
    for (const symbolic::View& view : trace.views) {
      if (view.arm) note(view, arm_name(view.arm));
    }
  } else if (uses && uses->contains(*fork.region)) {
    for (const Sighting& it : uses->at(*fork.region).sightings) {
      if (it.offset == fork.offset) note(*it.view, type_name(it.view->type));
    }
  }
  Ways ways{never, never, terms.truth(true)};
  for (const auto& [chosen, other] : llvm::make_second_range(places)) {
    ways.chosen = terms.either(ways.chosen, chosen);
    ways.any = terms.either(ways.any, terms.either(chosen, other));
    ways.agrees = terms.both(ways.agrees, terms.either(chosen, terms.negation(other)));
  }
  return ways;
}

/// What a 64-bit program passes in a register where a 32-bit one passes `narrow`.
Term native_value(symbolic::World& world, Term narrow, const Trace& survey, Reading& reading) {
  Terms& terms = world.terms;
  const Term plain = terms.resize(narrow, 64);
  const bool is_address = llvm::any_of(
      survey.references, [&](const auto& it) { return world[it.region].key == narrow; });
  const auto use = survey.taken_as_signed.find(plain);
  if (use == survey.taken_as_signed.end() || is_address || survey.taken_as_sizes.contains(plain))
    return widened(terms, narrow, plain, 64, survey, reading, &reading.signed_argument);
  reading.signed_argument = use->second;
  return terms.resize(narrow, 64, /*is_signed=*/true);
}

void write_others(symbolic::World& world, const Registers& registers, const Trace& survey,
                  const Lengths& lengths, Reading& reading) {
  Terms& terms = world.terms;
  for (const Register& other : registers.others) {
    const Term value = value_in(terms, other);
    Term native = other.is_untyped ? native_value(world, value, survey, reading)
                                   : wide_value_in(terms, other);
    Term compat = native;
    if (const auto length = lengths.find(value); length != lengths.end()) {
      native = terms.constant(length->second.first);
      compat = terms.constant(length->second.second);
      reading.fixes_lengths = true;
    }
    reading.native.others.push_back(native);
    reading.compat.others.push_back(compat);
  }
}

}  // namespace

bool Reading::is_alike() const {
  return !signed_argument &&
         llvm::all_of(layout.regions, [](const auto& it) { return it.second.is_alike; });
}

Term meant(symbolic::World& world, ObjectId region, const Cell& cell) {
  const Term whole =
      world.terms.read(world[region].initial->background(), cell.native.offset, cell.native.size);
  return world.terms.resize(whole, cell.compat.size * 8);
}

Reading read_as(symbolic::World& world, Layout layout, const Registers& registers,
                const Trace& survey, const RegionUses& uses, bool fixes_lengths, Choices& choices) {
  Terms& terms = world.terms;
  Reading reading{std::move(layout)};
  Lengths lengths;
  for (const auto& [id, region] : reading.layout.regions) {
    if (region.native_size() == region.compat_size()) continue;
    llvm::append_range(reading.equivalents,
                       llvm::ArrayRef(region.ends).take_front(max_sized_records));
    // Loops within loops may count more records of an array than are laid out.
    const auto [wide, narrow] = region.ends.front();
    for (std::int64_t count = std::ssize(region.ends) + 1;
         region.ends.size() > 1 && region.ends[1].first == 2 * wide && count <= max_sized_records;
         ++count)
      reading.equivalents.emplace_back(count * wide, count * narrow);
    reading.is_shortened |=
        fixes_lengths &&
        find_lengths(terms, region, uses.at(id), survey,
                     id == registers.region ? registers.length : nullptr, choices, lengths);
  }
  for (const auto& [value, sizes] : lengths) reading.equivalents.push_back(sizes);
  for (const auto& [id, region] : reading.layout.regions)
    write_region(world, id, region, survey, lengths, reading);
  // A length may lie in a region that has no record.
  for (const auto& [value, sizes] : lengths) {
    for (const auto& [id, use] : uses) {
      if (world[id].initial->background() != value->a || reading.layout.regions.contains(id))
        continue;
      for (const auto& [side, size] :
           {std::pair(&reading.native, sizes.first), std::pair(&reading.compat, sizes.second)}) {
        symbolic::BytesPtr& bytes = side->memory[id];
        if (!bytes) bytes = llvm::makeIntrusiveRefCnt<Bytes>(value->a);
        bytes->store(terms,
                     {value->offset(), value->width / 8, terms.constant(size, value->width)});
      }
    }
  }

  reading.compat.argument = terms.resize(registers.argument, 64);
  reading.native.argument = native_value(world, registers.argument, survey, reading);
  write_others(world, registers, survey, lengths, reading);
  if (!registers.length) return reading;
  reading.native.length = reading.compat.length = terms.resize(registers.length, 64);
  if (const auto length = lengths.find(registers.length); length != lengths.end()) {
    reading.native.length = terms.constant(length->second.first);
    reading.compat.length = terms.constant(length->second.second);
    reading.fixes_lengths = true;
  } else if (const auto region = reading.layout.regions.find(registers.region);
             region != reading.layout.regions.end() && region->second.ends.size() == 1) {
    // Any other length is that of the record and of something more.
    reading.compat.length = terms.add(reading.native.length,
                                      region->second.compat_size() - region->second.native_size());
  }
  return reading;
}

Term outputs_fit(Terms& terms, const Layout& layout, const Trace& native, bool as_signed) {
  Term result = terms.truth(true);
  for (const auto& [id, bytes] : native.program) {
    const auto region = layout.regions.find(id);
    if (region == layout.regions.end()) continue;
    for (const Cell& cell : region->second.cells) {
      if (!cell.is_number || cell.native.size == cell.compat.size) continue;
      const Term wide = bytes->load(terms, cell.native.offset, cell.native.size);
      const unsigned bits = cell.compat.size * 8 - (as_signed && !cell.is_signed);
      const Term fits =
          terms.equal(wide, terms.resize(terms.resize(wide, bits), wide->width, cell.is_signed));
      if (!fits->is(0)) result = terms.both(result, fits);
    }
  }
  return result;
}

Term takes_forks(symbolic::World& world, const Layout& layout, const Trace& native,
                 const RegionUses& native_uses, const Trace& compat) {
  Terms& terms = world.terms;
  Term result = terms.truth(true);
  for (const Fork& fork : layout.forks) {
    const Ways own = ways_of(terms, fork, native, &native_uses);
    const Ways other = ways_of(terms, fork, compat, nullptr);
    // Where the native run names no arm, the converter says which is meant, if it knows this one.
    const Term otherwise =
        other.chosen->is(0) ? other.agrees : terms.both(other.agrees, other.chosen);
    result = terms.both(result, terms.both(own.agrees, terms.either(own.any, otherwise)));
  }
  return result;
}

}  // namespace abiparity::audit
