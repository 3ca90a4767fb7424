#include "kernel_audit/verdict/differences.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/Sequence.h>

#include <set>

namespace abiparity::audit {
namespace {

using symbolic::Block;
using symbolic::Bytes;
using symbolic::Event;
using symbolic::Kind;
using symbolic::ObjectId;
using symbolic::Piece;
using symbolic::Term;
using symbolic::unbounded;
using Is = Difference::Kind;

/// Of a longer range of arrays, only so many bytes at each end are compared. Between those, one
/// array is like itself throughout, and where a copy stops is compared apart.
constexpr std::int64_t max_compared_bytes = 256;
constexpr std::int64_t max_unasked_bytes = 64;

class Comparer {
 public:
  Comparer(symbolic::World& world, const Runs& runs)
      : world_(world),
        terms_(world.terms),
        runs_(runs),
        native_(runs.native),
        compat_(runs.compat),
        layout_(runs.reading.layout),
        native_uses_(region_uses(world, native_)) {}

  std::vector<Difference> compare() {
    add({Is::Error,
         native_.succeeds == compat_.succeeds
             ? terms_.truth(false)
             : terms_.both(terms_.negation(compat_.succeeds),
                           terms_.unequal(native_.result, compat_.result)),
         native_.result, compat_.result});
    add({Is::Result, results_differ(), native_.result, compat_.result});
    compare_addresses();
    compare_events();
    compare_state({Is::State}, terms_.truth(true), native_.state, compat_.state);
    std::set<ObjectId> written;
    for (const auto* trace : {&native_, &compat_}) {
      for (const auto& [id, bytes] : trace->program) written.insert(id);
    }
    for (const ObjectId id : written) compare_output(id);
    for (const auto& [id, use] : region_uses(world_, compat_)) compare_extents(id, use);
    return std::move(found_);
  }

 private:
  /// Which of the native run's bytes need not be matched.
  enum class Lenience : std::uint8_t { None, UnreadPadding, Unread };

  void add(Difference difference) {
    if (!difference.condition->is(0)) found_.push_back(difference);
  }

  bool is_done() const { return terms_.is_full() || (runs_.wants_any && !found_.empty()); }

  bool is_excused(Term value, Lenience lenience) {
    if (value->kind == Kind::Undefined) return true;
    if (lenience == Lenience::None) return false;
    if (value->kind == Kind::SignExtend || (value->kind == Kind::Concat && value->a->is(0)))
      return !native_.loaded.contains(value) &&
             is_excused(value->kind == Kind::Concat ? value->b : value->a, lenience);
    if (value->kind != Kind::Read || native_.loaded.contains(value)) return false;
    const Cell* cell = cell_of(world_, layout_, value->a, value->offset()).second;
    return cell && value->offset() + value->width / 8 <= cell->native.offset + cell->native.size &&
           (lenience == Lenience::Unread || cell->is_padding) && runs_.is_unread(*cell);
  }

  Term is_excused_when(Term value, Lenience lenience) {
    if (!(value->taints &
          (symbolic::FromUndefined | (lenience == Lenience::None ? 0 : symbolic::FromProgram))))
      return terms_.truth(false);
    return terms_.map_choices(value,
                              [&](Term part) { return terms_.truth(is_excused(part, lenience)); });
  }

  Term differ(Term native, Term compat, Lenience lenience = Lenience::None) {
    if (native == compat) return terms_.truth(false);
    const unsigned width = std::min(native->width, compat->width);
    native = terms_.resize(native, width);
    compat = terms_.resize(compat, width);
    Term result = terms_.both(terms_.unequal(native, compat),
                              terms_.negation(is_excused_when(native, lenience)));
    for (const auto& [wide, narrow] : runs_.reading.equivalents) {
      const Term is_wide = result->is(0) ? result : is_constant(native, wide);
      if (!is_wide->is(0))
        result =
            terms_.both(result, terms_.negation(terms_.both(is_wide, is_constant(compat, narrow))));
    }
    return result;
  }

  /// What the native code tests for an error, and answers with 0 otherwise, is a status. The compat
  /// code may pass it on.
  Term results_differ() {
    const Term is_status = terms_.map_choices(compat_.result, [&](Term part) {
      return terms_.truth(part->kind == Kind::Read && part->taints == symbolic::FromUnfollowed);
    });
    return terms_.both(differ(native_.result, compat_.result),
                       terms_.negation(terms_.both(is_status, terms_.is_zero(native_.result))));
  }

  /// That the term is this constant as such, and not by chance.
  Term is_constant(Term term, std::uint64_t value) {
    if (value < term->low || value > term->high || !term->may_be_constant)
      return terms_.truth(false);
    return terms_.map_choices(term, [&](Term part) {
      if (part->kind == Kind::SignExtend) return is_constant(part->a, value);
      if (part->kind == Kind::Concat && part->a->is(0)) return is_constant(part->b, value);
      return terms_.truth(part->is(value));
    });
  }

  /// One question on a byte at any place spares a term for each.
  bool may_differ(Term guard, const Piece& native, Term compat, Term size) {
    if (!runs_.is_possible || native.size <= max_unasked_bytes) return true;
    const Term index = terms_.read(terms_.source(symbolic::Origin::State, "any place"), 0, 8);
    Term is_inside = terms_.less(terms_.add(index, -native.offset), terms_.constant(native.size));
    if (size) is_inside = terms_.both(is_inside, terms_.less(index, size));
    return runs_.is_possible(
        terms_.both(terms_.both(guard, is_inside),
                    differ(terms_.any_byte(native.term, index), terms_.any_byte(compat, index))));
  }

  void compare_pieces(Difference about, Term guard, llvm::ArrayRef<Piece> native,
                      llvm::ArrayRef<Piece> compat, Term size, Lenience lenience) {
    const auto compare_numbers = [&](std::int64_t offset, Term one, Term other) {
      Term condition = differ(one, other, lenience);
      if (condition->is(0)) return;
      if (size)
        condition = terms_.both(condition, terms_.negation(terms_.less(
                                               size, terms_.constant(offset + one->width / 8))));
      about.condition = terms_.both(guard, condition);
      about.native = one;
      about.compat = other;
      about.offset = offset;
      add(about);
    };
    walk_in_step(
        terms_, native, compat, [&](std::int64_t offset, std::int64_t count, Term one, Term other) {
          if (one == other || is_done()) return;
          if (!one->is_array()) return compare_numbers(offset, one, other);
          if (!may_differ(guard, {offset, count, one}, other, size)) return;
          const std::int64_t start =
              offset <= -unbounded ? std::max(offset, std::min<std::int64_t>(offset + count - 8, 0))
                                   : offset;
          for (std::int64_t at = start; at < offset + count && !is_done();) {
            if (at - start == max_compared_bytes) {
              if (count >= unbounded / 2) break;
              at = std::max(at, offset + count - max_compared_bytes);
            }
            const std::int64_t step = at % 4 == 0 && at + 4 <= offset + count ? 4 : 1;
            compare_numbers(at, terms_.read(one, at, step), terms_.read(other, at, step));
            at += step;
            if (count >= unbounded / 2 && at - start >= 64) break;
          }
        });
  }

  void compare_blocks(const Difference& about, Term guard, llvm::ArrayRef<Block> native,
                      llvm::ArrayRef<Block> compat, Lenience lenience) {
    for (const Block& block : native) {
      const auto* other = std::ranges::find(compat, block.route, &Block::route);
      if (other != compat.end())
        compare_pieces(about, terms_.both(guard, block.guard), block.pieces, other->pieces,
                       block.size, lenience);
    }
  }

  std::vector<Piece> all_of(const Bytes& bytes) {
    return bytes.slice(terms_, -unbounded, 2 * unbounded, -unbounded);
  }

  void compare_state(Difference about, Term guard, llvm::ArrayRef<symbolic::Written> native,
                     llvm::ArrayRef<symbolic::Written> compat) {
    std::map<ObjectId, std::pair<const symbolic::Written*, const symbolic::Written*>> objects;
    for (const auto& it : native) objects[it.object].first = &it;
    for (const auto& it : compat) objects[it.object].second = &it;
    for (const auto& [id, both] : objects) {
      const auto [own, other] = both;
      const Bytes& initial = *world_[id].initial;
      about.object = id;
      const std::size_t first = found_.size();
      compare_pieces(about, guard, all_of(own ? *own->bytes : initial),
                     all_of(other ? *other->bytes : initial), nullptr, Lenience::Unread);
      // The kernel may keep notes of its own on a 32-bit caller. A replay cannot tell those from
      // stores that depend on the input, so it leaves that to the run before it.
      const auto is_note = [&](const Difference& it) {
        return compat_.replayed.empty() && it.native->kind == Kind::Read &&
               it.native->a == initial.background() && it.native->offset() == it.offset &&
               !(it.compat->taints & symbolic::FromProgram);
      };
      found_.erase(std::remove_if(found_.begin() + static_cast<std::ptrdiff_t>(first), found_.end(),
                                  is_note),
                   found_.end());
      if (own && other) compare_blocks(about, guard, own->blocks, other->blocks, Lenience::Unread);
    }
  }

  void compare_events() {
    llvm::MapVector<std::pair<Term, std::uint32_t>,
                    std::pair<std::vector<const Event*>, std::vector<const Event*>>>
        calls;
    for (const Event& event : native_.events)
      calls[{event.callee, event.number}].first.push_back(&event);
    for (const Event& event : compat_.events)
      calls[{event.callee, event.number}].second.push_back(&event);
    const auto any_of = [&](llvm::ArrayRef<const Event*> events) {
      Term result = terms_.truth(false);
      for (const Event* event : events) result = terms_.either(result, event->guard);
      return result;
    };
    for (const auto& [own, others] : llvm::make_second_range(calls)) {
      if (is_done()) return;
      const Term in_native = any_of(own);
      const Term in_compat = any_of(others);
      if (in_native != in_compat) {
        for (const Event* event : own)
          add({.kind = Is::MissingCall,
               .condition = terms_.both(event->guard, terms_.negation(in_compat)),
               .event = event});
        for (const Event* event : others)
          add({.kind = Is::ExtraCall,
               .condition = terms_.both(event->guard, terms_.negation(in_native)),
               .event = event});
      }
      for (const Event* one : own) {
        // Calls of one number lie on different paths, so one with the same guard is the only match.
        const auto twin =
            llvm::find_if(others, [&](const Event* it) { return it->guard == one->guard; });
        for (const Event* other : others) {
          if (twin == others.end() || other == *twin) compare_calls(*one, *other);
        }
      }
    }
  }

  void compare_calls(const Event& native, const Event& compat) {
    const Term guard = terms_.both(native.guard, compat.guard);
    if (guard->is(0)) return;
    for (const auto [one, other] : llvm::zip(native.arguments, compat.arguments))
      add({.kind = Is::Argument,
           .condition = terms_.both(guard, differ(one, other)),
           .native = one,
           .compat = other,
           .event = &compat});
    const Difference about{.kind = Is::Memory, .event = &compat};
    compare_blocks(about, guard, native.blocks, compat.blocks, Lenience::UnreadPadding);
    compare_state(about, guard, native.state, compat.state);
  }

  const Bytes& final_bytes(const symbolic::Trace& trace, const Reading::Side& side, ObjectId id) {
    if (const auto written = trace.program.find(id); written != trace.program.end())
      return *written->second;
    const auto given = side.memory.find(id);
    return given == side.memory.end() ? *world_[id].initial : *given->second;
  }

  Term is_handle(Term value) {
    return terms_.map_choices(value, [&](Term part) {
      const bool is_kernels = part->taints & symbolic::FromAddress && part->low > UINT32_MAX;
      return terms_.truth(is_kernels || native_.handles.contains(part));
    });
  }

  /// The native run leaves the cell as the program passed it.
  bool is_only_echoed(ObjectId id, const Cell& cell, const Bytes& after) {
    const Bytes& before = *runs_.reading.native.memory.at(id);
    return llvm::all_of(
        llvm::seq(cell.native.offset, cell.native.offset + cell.native.size),
        [&](std::int64_t at) { return after.load(terms_, at, 1) == before.load(terms_, at, 1); });
  }

  /// A member of a union that the native run neither reads nor writes is not in use.
  Term is_idle_arm(ObjectId id, const Cell& cell, Term after) {
    const Term before =
        runs_.reading.native.memory.at(id)->load(terms_, cell.native.offset, cell.native.size);
    if (!cell.is_in_union || native_.loaded.contains(before)) return terms_.truth(false);
    return terms_.map_choices(after, [&](Term part) { return terms_.truth(part == before); });
  }

  void compare_output(ObjectId id) {
    const Bytes& native = final_bytes(native_, runs_.reading.native, id);
    const Bytes& compat = final_bytes(compat_, runs_.reading.compat, id);
    const Difference about{.kind = Is::Output, .object = id};
    const Term always = terms_.truth(true);
    const auto region = layout_.regions.find(id);
    if (region == layout_.regions.end())
      return compare_pieces(about, always, all_of(native), all_of(compat), nullptr, Lenience::None);
    for (const Cell& cell : region->second.cells) {
      Difference own = about;
      own.cell = &cell;
      const std::size_t first = found_.size();
      if (cell.is_number) {
        const Term wide = native.load(terms_, cell.native.offset, cell.native.size);
        own.compat = compat.load(terms_, cell.compat.offset, cell.compat.size);
        own.native = terms_.resize(wide, own.compat->width);
        own.condition = terms_.both(differ(own.native, own.compat),
                                    terms_.negation(is_idle_arm(id, cell, wide)));
        add(own);
        if (wide->width > own.compat->width)
          add({Is::Handle, is_handle(wide), wide, own.compat, id, 0, &cell});
      } else if (cell.spare_bits && cell.native.size == 1) {
        const auto used = [&](Term byte) {
          return terms_.extract(byte, terms_.is_big_endian() ? cell.spare_bits : 0,
                                8 - cell.spare_bits);
        };
        own.native = used(native.load(terms_, cell.native.offset, 1));
        own.compat = used(compat.load(terms_, cell.compat.offset, 1));
        own.condition = differ(own.native, own.compat);
        add(own);
      } else {
        compare_pieces(own, always, native.slice(terms_, cell.native.offset, cell.native.size, 0),
                       compat.slice(terms_, cell.compat.offset, cell.compat.size, 0), nullptr,
                       Lenience::None);
      }
      if (found_.size() > first && cell.is_padding &&
          (runs_.is_unread(cell) || is_only_echoed(id, cell, native)))
        found_.resize(first);
    }
    if (const auto payload = region->second.payload) {
      compare_pieces(about, always, native.slice(terms_, payload->first, unbounded, 0),
                     compat.slice(terms_, payload->second, unbounded, 0), nullptr, Lenience::None);
    }
  }

  void compare_addresses() {
    for (const symbolic::Reference& reference : compat_.references) {
      const bool is_natives = llvm::any_of(native_.references, [&](const symbolic::Reference& it) {
        return it.region == reference.region && it.is_wild == reference.is_wild &&
               it.guard == reference.guard;
      });
      if (!is_natives)
        add({.kind = Is::Address,
             .condition = terms_.both(reference.guard, reference.is_wild),
             .object = reference.region,
             .reference = &reference});
    }
  }

  /// Where the 32-bit program's bytes end, if the 64-bit one's end at `end`.
  Term narrowed(const RegionLayout* region, Term end) {
    if (!region || region->is_alike) return end;
    Term result = region->payload
                      ? terms_.add(end, region->payload->second - region->payload->first)
                      : terms_.constant(region->compat_size());
    for (const auto& [wide, narrow] : llvm::reverse(region->ends)) {
      // A payload may begin in the record's padding, and then reach further than that does.
      Term whole = terms_.constant(narrow);
      if (region->payload && region->payload->first < wide)
        whole = terms_.choice(
            terms_.less(terms_.constant(region->payload->first + narrow - region->payload->second),
                        end),
            result, whole);
      result = terms_.choice(terms_.less(terms_.constant(wide), end), result, whole);
    }
    return result;
  }

  void compare_extents(ObjectId id, const RegionUse& use) {
    const auto found = layout_.regions.find(id);
    const RegionLayout* region = found == layout_.regions.end() ? nullptr : &found->second;
    const std::vector<RegionUse::Touch>& allowed = native_uses_[id].touches;
    const auto end_of = [&](const RegionUse::Touch& it) {
      return terms_.add(it.move->size, it.offset);
    };
    for (const RegionUse::Touch& touch : use.touches) {
      const Term end = end_of(touch);
      const std::int64_t certain = region ? region->ends.front().second : 0;
      if (end->high <= static_cast<std::uint64_t>(certain)) continue;
      if ((!region || region->is_alike) && llvm::any_of(allowed, [&](const RegionUse::Touch& it) {
            return end_of(it) == end && it.move->guard == touch.move->guard;
          })) {
        continue;
      }
      Term condition = terms_.both(touch.move->guard, terms_.less(terms_.constant(certain), end));
      Term most = terms_.constant(certain);
      for (const RegionUse::Touch& other : allowed) {
        const Term limit = narrowed(region, end_of(other));
        if (limit->high < end->low) continue;
        condition = terms_.both(
            condition, terms_.negation(terms_.both(other.move->guard,
                                                   terms_.negation(terms_.less(limit, end)))));
      }
      for (const RegionUse::Touch& other :
           allowed.size() < 64 ? llvm::ArrayRef(allowed) : llvm::ArrayRef<RegionUse::Touch>()) {
        const Term limit = narrowed(region, end_of(other));
        most = terms_.choice(terms_.both(other.move->guard, terms_.less(most, limit)), limit, most);
      }
      add({.kind = Is::Overrun,
           .condition = condition,
           .native = most,
           .compat = end,
           .object = id,
           .offset = touch.offset,
           .move = touch.move});
    }
    // Writing less than the native run does shows as other output, but only in the bytes compared.
    for (const RegionUse::Touch& touch : allowed) {
      if (!touch.is_write || touch.move->size->is_constant() || (region && !region->payload))
        continue;
      const Term end = end_of(touch);
      Term condition =
          terms_.both(touch.move->guard,
                      terms_.less(terms_.constant(region ? region->native_size() + 64 : 64), end));
      for (const RegionUse::Touch& other : use.touches) {
        if (!other.is_write) continue;
        condition = terms_.both(
            condition, terms_.negation(terms_.both(
                           other.move->guard,
                           terms_.negation(terms_.less(end_of(other), narrowed(region, end))))));
      }
      const bool is_mirrored = llvm::any_of(use.touches, [&](const RegionUse::Touch& it) {
        return it.is_write && it.move->guard == touch.move->guard &&
               it.move->size == touch.move->size;
      });
      if (!is_mirrored)
        add({.kind = Is::Output,
             .condition = condition,
             .native = end,
             .compat = terms_.constant(0),
             .object = id});
    }
  }

  symbolic::World& world_;
  symbolic::Terms& terms_;
  const Runs& runs_;
  const symbolic::Trace& native_;
  const symbolic::Trace& compat_;
  const Layout& layout_;
  RegionUses native_uses_;
  std::vector<Difference> found_;
};

}  // namespace

std::pair<ObjectId, const Cell*> cell_of(symbolic::World& world, const Layout& layout, Term source,
                                         std::int64_t offset) {
  for (const auto& [id, region] : layout.regions) {
    if (world[id].initial->background() != source) continue;
    const auto cell = llvm::find_if(region.cells, [&](const Cell& it) {
      return offset >= it.native.offset && offset < it.native.offset + it.native.size;
    });
    return {id, cell == region.cells.end() ? nullptr : &*cell};
  }
  return {};
}

Difference acceptance(symbolic::Terms& terms, const symbolic::Trace& native,
                      const symbolic::Trace& compat) {
  return {Is::Acceptance,
          terms.both(terms.both(native.returns, compat.succeeds),
                     terms.both(terms.negation(native.succeeds),
                                terms.unequal(native.result, compat.result))),
          native.result, compat.result};
}

std::vector<Difference> differences(symbolic::World& world, const Runs& runs) {
  return Comparer(world, runs).compare();
}

}  // namespace abiparity::audit
