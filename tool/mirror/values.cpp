#include "mirror/values.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include "compare/copied_members.hpp"

namespace abiparity {
namespace {

using Kind = MirrorFault::Kind;

bool is_float(const Cell& cell) { return cell.type().kind == TypeKind::Float; }

bool is_plain_number(const Cell& cell) {
  return !cell.is_padding() && !cell.is_bit_field() && !cell.type().is_array() &&
         !cell.type().is_aggregate();
}

bool are_named_alike(const Cell& one, const Cell& other) {
  return is_plain_number(one) && is_plain_number(other) &&
         loose_record_name(one.field->member->name) == loose_record_name(other.field->member->name);
}

/// Whether its name says which half of a number it is: true for the high one.
std::optional<bool> half_named_by(const Cell& cell) {
  const std::string lower = llvm::StringRef(cell.field->member->name).lower();
  llvm::StringRef name = llvm::StringRef(lower).rtrim("_0123456789");
  name.consume_back("part");
  name = name.rtrim('_');
  const auto is_any = [&](std::initializer_list<llvm::StringRef> words) {
    return llvm::any_of(words, [&](llvm::StringRef word) { return name.ends_with(word); });
  };
  if (is_any({"hi", "high", "upper", "msb"})) return true;
  if (is_any({"lo", "low", "lower", "lsb"})) return false;
  return std::nullopt;
}

/// Whether `part` is one or more whole elements of the array `whole`.
bool is_slice_of(const Cell& part, const Cell& whole) {
  const std::uint64_t element = whole.type().element_bits;
  return whole.type().is_array() && contains(whole.range, part.range) && !part.is_bit_field() &&
         part.type().element_bits == element && is_float(part) == is_float(whole) &&
         (part.range.begin - whole.range.begin) % element == 0;
}

}  // namespace

bool ValueJudge::is_low_part(BitRange part, BitRange whole) const {
  return contains(whole, part) && (big_endian ? part.end == whole.end : part.begin == whole.begin);
}

bool ValueJudge::is_rightly_named_half(const Cells& side, const Cell& half, BitRange whole) const {
  if (!contains(whole, half.range) || 2 * half.bits() != whole.end - whole.begin) return false;
  // `addr` and `addr_hi` are a pair too, so one name is enough if none is wrong.
  bool is_named = false;
  for (const Cell* cell : side.overlapping(whole)) {
    if (cell->is_padding() || cell->bits() != half.bits()) return false;
    const std::optional<bool> is_high = half_named_by(*cell);
    if (is_high && *is_high == is_low_part(cell->range, whole)) return false;
    is_named |= is_high.has_value();
  }
  return is_named && side.cover(whole, [](const Cell&) { return true; });
}

std::optional<ValueFault> ValueJudge::in_same_bytes(const Cell& mine, const Cell& theirs) const {
  const Type& own = mine.type();
  const Type& other = theirs.type();
  if (mine.is_opaque() || theirs.is_opaque() || own.is_aggregate() || other.is_aggregate())
    return {};
  if (is_float(mine) != is_float(theirs)) return {{Kind::Representation, theirs.field}};
  if (own.element_bits != other.element_bits && (own.is_array() || other.is_array())) {
    return {{big_endian || is_float(mine) ? Kind::ElementWidth : Kind::WordsByLuck, theirs.field}};
  }
  // The sign of a plain char is the ABI's choice, and that of an enum the compiler's.
  const bool are_numbers =
      own.kind == TypeKind::Integer && other.kind == TypeKind::Integer && own.element_bits > 8;
  if (are_numbers && own.is_signed != other.is_signed) return {{Kind::Sign, theirs.field}};
  return {};
}

std::optional<ValueFault> ValueJudge::in_other_width(const Cell& mine, const Cell& theirs,
                                                     bool is_named) const {
  if (mine.type().is_array() || theirs.type().is_array() || is_float(mine) || is_float(theirs)) {
    const bool are_arrays = mine.type().is_array() && theirs.type().is_array();
    const bool by_element = are_arrays && mine.type().element_bits != theirs.type().element_bits &&
                            !mine.is_opaque() && !theirs.is_opaque();
    return {{by_element ? Kind::ElementWidth : Kind::Width, theirs.field}};
  }
  const bool is_narrower = mine.bits() < theirs.bits();
  const Cell& narrow = is_narrower ? mine : theirs;
  const Cell& wide = is_narrower ? theirs : mine;
  const Cells& side = is_narrower ? copy : original;
  if (is_rightly_named_half(side, narrow, wide.range)) return {};
  // Padding, or another view of a union, can keep the high part zero.
  const bool has_room =
      is_low_part(narrow.range, wide.range) && side.cover(wide.range, [&](const Cell& cell) {
        return cell.field == narrow.field || !cell.is_required();
      });
  // A 32-bit pointer has no high half to lose. A 64-bit number that the kernel fills in has.
  const bool may_lose_bits =
      is_narrower && is_named && theirs.bits() >= 64 && mine.type().kind != TypeKind::Pointer;
  return {{has_room && !may_lose_bits ? Kind::WidthByLuck : Kind::Width, theirs.field}};
}

std::optional<ValueFault> ValueJudge::by_name(const Cell& mine, const Cell& theirs) const {
  if (mine.range == theirs.range) return in_same_bytes(mine, theirs);
  // The word for a run of bit-fields is often named after the first of them.
  if (mine.is_bit_field() != theirs.is_bit_field()) return by_place(mine);
  if (mine.is_bit_field()) return {{Kind::Width, theirs.field}};
  return in_other_width(mine, theirs, /*is_named=*/true);
}

bool ValueJudge::is_honest_habit(const Cell& mine, const std::vector<const Cell*>& theirs) const {
  const auto all_required = [&](auto is_fine) {
    return llvm::all_of(theirs, [&](const Cell* it) { return !it->is_required() || is_fine(*it); });
  };
  // Bytes stand for anything, as long as they cut no number in two.
  if (mine.is_opaque()) {
    return all_required([&](const Cell& it) {
      return it.is_opaque() || it.is_bit_field() || copy.cover(it.range, [](const Cell& own) {
        return own.is_opaque() || own.is_padding();
      });
    });
  }
  if (original.cover(mine.range,
                     [](const Cell& it) { return it.is_opaque() || it.is_padding(); })) {
    return true;
  }
  if (llvm::any_of(theirs, [&](const Cell* it) {
        const bool is_part_of_word = mine.is_bit_field() && !it->is_bit_field() && !is_float(*it) &&
                                     contains(it->range, mine.range);
        return is_part_of_word || is_slice_of(mine, *it);
      })) {
    return true;
  }
  // One word for a run of bit-fields, or one array for a run of equal members.
  const auto is_gathered = [&](const Cell& it) {
    const auto is_word = [&](const Cell& own) {
      return own.field == mine.field || (!own.is_padding() && !own.field->partner);
    };
    const bool is_held =
        mine.is_bit_field() ? contains(mine.range, it.range) : copy.cover(it.range, is_word);
    return (it.is_bit_field() && !is_float(mine) && is_held) || is_slice_of(it, mine);
  };
  if (llvm::any_of(theirs, [&](const Cell* it) { return is_gathered(*it); }) &&
      all_required(is_gathered)) {
    return true;
  }
  // Any type may stand for a whole union, and an array for a whole struct.
  if (whole_union == mine.range || llvm::any_of(original_fields, [&](const MatchedField& it) {
        return it.is_open && it.range() == mine.range &&
               (it.member->type.kind == TypeKind::Union || mine.type().is_array());
      })) {
    return true;
  }
  // The copy's union has a view of its own, beside one that is the original's.
  return mine.field->under_union &&
         llvm::any_of(copy.overlapping(mine.range), [&](const Cell* own) {
           return llvm::any_of(theirs, [&](const Cell* it) { return it->range == own->range; });
         });
}

/// The views of a union have no partners, since many may share a name. Yet where a name shows which
/// view is meant, the bytes of another view are no excuse.
std::optional<ValueFault> ValueJudge::against_named_view(
    const Cell& mine, const std::vector<const Cell*>& theirs) const {
  const Cell* named = nullptr;
  for (const Cell* cell : theirs) {
    if (!cell->field->under_union || !are_named_alike(mine, *cell)) continue;
    if (cell->range == mine.range) return {};
    if (cell->range.begin == mine.range.begin) named = cell;
  }
  const bool has_view = llvm::any_of(
      theirs, [&](const Cell* it) { return it->range == mine.range && is_plain_number(*it); });
  if (named && !has_view) return in_other_width(mine, *named, /*is_named=*/true);

  // Two members of one view that have changed places.
  for (const Cell* here : theirs) {
    if (here->range != mine.range || !here->field->under_union) continue;
    for (const Cell& meant : original.all()) {
      if (meant.field->parent != here->field->parent || !are_named_alike(mine, meant)) continue;
      const auto is_swapped = [&](const Cell* own) {
        return own->range == meant.range && are_named_alike(*own, *here);
      };
      if (llvm::any_of(copy.overlapping(meant.range), is_swapped))
        return {{Kind::Offset, meant.field}};
    }
  }
  return {};
}

std::optional<ValueFault> ValueJudge::by_place(const Cell& mine) const {
  std::vector<const Cell*> theirs = original.overlapping(mine.range);
  std::erase_if(theirs, [](const Cell* cell) { return cell->is_padding(); });
  // A later version may well have put a member into the original's padding.
  if (theirs.empty()) return {};
  if (const auto fault = against_named_view(mine, theirs)) return fault;

  // Of a union's views, the one that suits it best.
  std::optional<ValueFault> closest;
  for (const Cell* cell : theirs) {
    if (cell->range != mine.range) continue;
    const std::optional<ValueFault> fault = in_same_bytes(mine, *cell);
    if (!fault) return {};
    if (!closest || fault->kind == Kind::Sign) closest = fault;
  }
  const bool is_only_view = closest && !closest->original->under_union;
  if (closest && (closest->kind == Kind::Sign || is_only_view)) return closest;
  if (is_honest_habit(mine, theirs)) return {};
  if (closest) return closest;

  const auto starts_there = llvm::find_if(
      theirs, [&](const Cell* cell) { return cell->range.begin == mine.range.begin; });
  const Cell& meant = starts_there != theirs.end() ? **starts_there : *theirs.front();
  const bool is_nested = contains(meant.range, mine.range) || contains(mine.range, meant.range);
  if (!is_nested && meant.range.begin != mine.range.begin) {
    // It has slipped; the one that it was meant for is the next of its own width, if there is one.
    const auto alike =
        llvm::find_if(theirs, [&](const Cell* it) { return it->bits() == mine.bits(); });
    return {{Kind::Offset, (alike != theirs.end() ? *alike : &meant)->field}};
  }
  return in_other_width(mine, meant, /*is_named=*/false);
}

}  // namespace abiparity
