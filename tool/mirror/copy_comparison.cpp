#include "mirror/copy_comparison.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include "compare/copied_members.hpp"
#include "drift/name_words.hpp"
#include "mirror/values.hpp"

namespace abiparity {
namespace {

using Cause = MirrorFault::Cause;
using llvm::StringRef;

/// Whether Rust has laid the fields out in another order than they are declared in.
bool is_reordered(const std::vector<Member>& members, bool is_union) {
  std::uint64_t reached = 0;
  for (const Member& member : members) {
    if (member.bit_size == 0 || is_union) continue;
    if (member.bit_offset < reached) return true;
    reached = member.bit_end();
  }
  return false;
}

class PairJudge {
 public:
  PairJudge(CopyComparer& comparer, CopyComparison& result, bool big_endian)
      : comparer_(comparer),
        result_(result),
        copy_(*result.records.left),
        original_(*result.records.right),
        match_(copy_, original_, {.depth = MatchOptions::Depth::Copied}),
        mine_(match_.left),
        theirs_(match_.right),
        values_{mine_, theirs_, match_.right,
                original_.is_union ? std::optional(BitRange{0, original_.size * 8}) : std::nullopt,
                big_endian} {}

  void judge() {
    take_stock();
    for (const MatchedField& field : match_.left) {
      if (!field.is_padding) judge_member(field);
    }
    for (const Cell& cell : mine_.all()) {
      if (cell.is_repeat && !cell.is_padding() && !result_.is_broken) judge_place(cell);
    }
    if (!result_.is_broken) judge_renamed_tail();
    if (!result_.is_broken) judge_size();
    if (!result_.is_broken) find_missing();
  }

 private:
  void take_stock() {
    result_.is_too_large = match_.is_cut_short || !mine_.is_whole() || !theirs_.is_whole();
    for (const MatchedField& field : llvm::concat<const MatchedField>(match_.left, match_.right)) {
      const Type& type = field.member->type;
      if (type.kind == TypeKind::Other && type.element_bits == 0)
        result_.unread_member = field.path;
      const bool is_value =
          !field.is_padding && (field.partner ? !has_named_inside(field) : !field.is_open);
      if (field.is_right) {
        result_.value_count.right += is_value;
        continue;
      }
      result_.value_count.left += is_value && field.member->name != "(vptr)";
      result_.named_alike += is_value && field.partner;
      result_.holds_managed_value |= is_managed(field);
    }
  }

  static bool has_named_inside(const MatchedField& field) {
    return field.is_open && field.partner->is_open;
  }

  bool is_managed(const MatchedField& field) const {
    if (copy_.language == WrittenIn::C) return false;
    const Type& type = field.member->type;
    const StringRef name = type.canonical;
    if (type.record && type.record->location.source && type.record->location.source->foreign) {
      return name.starts_with("std::") || name.starts_with("alloc::") || name.starts_with("&") ||
             name.starts_with("sync.") || name.starts_with("time.");
    }
    return field.member->name == "(vptr)" ||
           (type.kind == TypeKind::Other && !name.starts_with("core::option::Option<"));
  }

  void report(MirrorFault facts, const Field* mine, const Field* theirs) {
    CopyFault fault{std::move(facts)};
    if (mine) fault.fields.left = *mine;
    if (theirs) fault.fields.right = *theirs;
    result_.is_broken |= fault.level() == Level::Error;
    result_.faults.push_back(std::move(fault));
  }

  void judge_member(const MatchedField& mine) {
    const Cell own{&mine, mine.range()};
    if (!mine.partner) {
      // After an error the places no longer tell what was meant.
      if (!mine.is_open && mine.bits() > 0 && !result_.is_broken) judge_place(own);
      return;
    }
    const MatchedField& theirs = *mine.partner;
    // A narrow value in the low half of a big-endian word starts later, as do most bit-fields of
    // the word that stands for them.
    const bool is_inside =
        mine.bits() != theirs.bits() && mine.bits() > 0 && !result_.is_broken &&
        (contains(theirs.range(), mine.range()) || contains(mine.range(), theirs.range())) &&
        (mine.end() == theirs.end() || mine.member->is_bit_field != theirs.member->is_bit_field);
    const bool has_moved = mine.begin != theirs.begin && !is_inside;
    const bool was_broken = result_.is_broken;

    if (is_compared_apart(mine, theirs)) {
      judge_inner(mine, theirs);
    } else if (mine.is_open || theirs.is_open) {
      judge_stride(mine, theirs);
      if (!mine.is_open && mine.bits() > 0 && !has_moved && !was_broken) judge_place(own);
    } else if (is_open_ended(theirs) || mine.bits() == 0) {
      judge_stride(mine, theirs);
    } else if (!has_moved) {
      report_value(mine, values_.by_name(own, {&theirs, theirs.range()}));
    } else if (mine.bits() != theirs.bits() &&
               mine.member->is_bit_field == theirs.member->is_bit_field) {
      // The wrong width is the cause, and has brought the wrong alignment with it.
      return report({MirrorFault::Kind::Width}, &mine, &theirs);
    }
    const bool inner_explains = result_.is_broken && !was_broken;
    if (has_moved && !inner_explains && (!was_broken || would_still_move(mine, theirs))) {
      report_move(mine, theirs);
    }
  }

  void judge_place(const Cell& cell) { report_value(*cell.field, values_.by_place(cell)); }

  void report_value(const MatchedField& mine, const std::optional<ValueFault>& fault) {
    if (!fault) return;
    if (fault->kind == MirrorFault::Kind::Offset) return report_move(mine, *fault->original);
    const bool is_repeated = llvm::any_of(result_.faults, [&](const CopyFault& it) {
      return it.fields.left && it.fields.left->path == mine.path;
    });
    if (!is_repeated) report({fault->kind}, &mine, fault->original);
  }

  void judge_inner(const MatchedField& mine, const MatchedField& theirs) {
    const CopyComparison& inner =
        comparer_.compare(mine.member->type.record, theirs.member->type.record);
    result_.inner.push_back(&inner);
    result_.is_broken |= inner.is_broken;
    if (inner.is_broken) return;
    judge_stride(mine, theirs);
    const bool has_other_count =
        mine.member->type.element_count() != theirs.member->type.element_count();
    if (has_other_count && !is_open_ended(theirs) && mine.bits() > 0) {
      report({MirrorFault::Kind::Width}, &mine, &theirs);
    }
  }

  /// The elements of two arrays must have one size, unless one side has only bytes there.
  void judge_stride(const MatchedField& mine, const MatchedField& theirs) {
    const Type& own = mine.member->type;
    const Type& other = theirs.member->type;
    if (own.is_array() && other.is_array() && own.element_bits != other.element_bits &&
        own.element_bits > 8 && other.element_bits > 8 &&
        own.is_aggregate() == other.is_aggregate()) {
      report({MirrorFault::Kind::ElementWidth}, &mine, &theirs);
    }
  }

  /// A flexible array has no bytes by which to judge the array that stands in its place.
  void judge_renamed_tail() {
    for (const MatchedField& theirs : match_.right) {
      if (theirs.partner || theirs.is_padding || theirs.under_union || !is_open_ended(theirs))
        continue;
      for (const MatchedField& mine : match_.left) {
        if (!mine.partner && !mine.is_padding && !mine.under_union && mine.begin == theirs.begin) {
          judge_stride(mine, theirs);
        }
      }
    }
  }

  /// `x[]`, or the `x[1]` that older headers end in.
  bool is_open_ended(const Field& theirs) const {
    const Type& type = theirs.member->type;
    if (!type.is_array() || type.extents.front() > 1) return false;
    return theirs.bits() == 0 || llvm::none_of(theirs_.all(), [&](const Cell& cell) {
             return cell.range.begin >= theirs.end();
           });
  }

  /// Whether it would lie elsewhere even if all before it were mended.
  bool would_still_move(const MatchedField& mine, const MatchedField& theirs) const {
    if (mine.member->is_bit_field || mine.in_union || is_reordered(copy_.members, copy_.is_union)) {
      return false;
    }
    // Only a hole that the original has before it, and that the copy will not make, is sure to
    // stay.
    const bool follows_padding = llvm::any_of(mine_.all(), [&](const Cell& cell) {
      return cell.is_padding() && cell.range.end == mine.earliest_bit;
    });
    return !follows_padding && !theirs.in_union &&
           llvm::alignTo(theirs.earliest_bit, mine.member->align * 8) != theirs.begin &&
           theirs.earliest_bit % 8 == 0;
  }

  /// The first value in the range that has no partner and nothing of its size across from it.
  static const Cell* lone_value(const Cells& side, const Cells& across, BitRange range) {
    for (const Cell* cell : side.overlapping(range)) {
      const bool is_faced = llvm::any_of(across.overlapping(cell->range), [&](const Cell* other) {
        return other->range == cell->range && !other->field->partner;
      });
      if (cell->is_required() && !cell->field->partner && !is_faced &&
          contains(range, cell->range)) {
        return cell;
      }
    }
    return nullptr;
  }

  void report_move(const MatchedField& mine, const MatchedField& theirs) {
    MirrorFault facts{MirrorFault::Kind::Offset};
    const bool is_early = mine.begin < theirs.begin;
    const BitRange between{std::min(mine.begin, theirs.begin), std::max(mine.begin, theirs.begin)};
    const bool is_overtaken = llvm::any_of(match_.left, [&](const MatchedField& other) {
      return other.partner && !other.under_union && !other.partner->under_union && !other.is_open &&
             !mine.is_open && other.begin > mine.begin && other.partner->begin < theirs.begin;
    });
    const Cell* lone =
        is_early ? lone_value(theirs_, mine_, between) : lone_value(mine_, theirs_, between);
    const bool is_inner_reordered = mine.parent && mine.parent->type.record &&
                                    is_reordered(mine.parent->type.record->members, mine.in_union);
    if (copy_.language == WrittenIn::Rust &&
        (is_reordered(copy_.members, copy_.is_union) || is_inner_reordered)) {
      facts.cause = Cause::RustOrder;
    } else if (is_overtaken) {
      facts.cause = Cause::Order;
    } else if (lone && !result_.is_broken) {
      facts.cause = is_early ? Cause::MissingMember : Cause::ExtraMember;
      facts.other = lone->field->path;
    } else if (!mine.member->is_bit_field && theirs.begin / 8 % mine.member->align != 0) {
      facts.cause = Cause::Packing;
    }
    report(std::move(facts), &mine, &theirs);
  }

  void judge_size() {
    if (copy_.size == original_.size) return;
    const std::uint64_t bits = copy_.size * 8;
    const BitRange between{std::min(bits, original_.size * 8), std::max(bits, original_.size * 8)};
    const bool is_shorter = copy_.size < original_.size;
    for (const MatchedField& tail : match_.right) {
      if (tail.under_union || !is_open_ended(tail)) continue;
      const auto beyond = mine_.overlapping({tail.begin, bits});
      const bool is_payload =
          llvm::any_of(beyond, [&](const Cell* it) { return it->range.begin == tail.begin; });
      const bool is_last = theirs_.overlapping({tail.end(), original_.size * 8}).empty();
      if (is_last && (bits == tail.begin || is_payload)) return;
    }

    MirrorFault facts{MirrorFault::Kind::Size};
    const std::vector<const Cell*> rest = (is_shorter ? theirs_ : mine_).overlapping(between);
    const OwnSize size = own_size_of(original_);
    const bool ends_at_member = llvm::all_of(
        rest, [&](const Cell* it) { return it->range.begin >= between.begin || it->is_padding(); });
    const auto value = llvm::find_if(rest, [](const Cell* it) { return !it->is_padding(); });
    if (size.member && size.member->bit_end() <= bits && ends_at_member && value != rest.end()) {
      return report({.kind = size.is_doubtful ? MirrorFault::Kind::PerhapsOtherVersion
                                              : MirrorFault::Kind::OtherVersion,
                     .other = size.member->name},
                    nullptr, nullptr);
    }
    if (value != rest.end()) {
      facts.cause = is_shorter ? Cause::MissingMember : Cause::ExtraMember;
      facts.other = (*value)->field->path;
    } else if (!is_shorter && copy_.language == WrittenIn::Go && !copy_.members.empty() &&
               copy_.members.back().bit_size == 0) {
      facts.cause = Cause::GoEmptyTail;
      facts.other = copy_.members.back().name;
    } else if (!is_shorter && original_.size % copy_.align != 0) {
      facts.cause = Cause::Packing;
    }
    report(std::move(facts), nullptr, nullptr);
  }

  void find_missing() {
    for (const Cell& cell : theirs_.all()) {
      if (cell.is_required() && !cell.is_repeat && cell.range.end <= copy_.size * 8 &&
          mine_.overlapping(cell.range).empty()) {
        return report({MirrorFault::Kind::Missing}, nullptr, cell.field);
      }
    }
  }

  CopyComparer& comparer_;
  CopyComparison& result_;
  const Record& copy_;
  const Record& original_;
  const MemberMatch match_;
  const Cells mine_;
  const Cells theirs_;
  const ValueJudge values_;
};

}  // namespace

Level CopyFault::level() const {
  switch (facts.kind) {
    case MirrorFault::Kind::Offset:
    case MirrorFault::Kind::Width:
    case MirrorFault::Kind::ElementWidth:
    case MirrorFault::Kind::Representation:
    case MirrorFault::Kind::Size:
      return Level::Error;
    case MirrorFault::Kind::Sign:
    case MirrorFault::Kind::OtherVersion:
    case MirrorFault::Kind::LibraryNamesake:
      return Level::Note;
    default:
      return Level::Warning;
  }
}

const CopyComparison& CopyComparer::compare(const RecordPtr& copy, const RecordPtr& original) {
  const auto [entry, is_new] = known_.try_emplace({copy.get(), original.get()});
  if (is_new) {
    entry->second.records = {copy, original};
    PairJudge(*this, entry->second, big_endian_).judge();
  }
  return entry->second;
}

}  // namespace abiparity
