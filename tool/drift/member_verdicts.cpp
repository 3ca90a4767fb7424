#include "drift/member_verdicts.hpp"

#include <llvm/ADT/STLExtras.h>

#include "drift/name_words.hpp"
#include "model/layout.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

bool is_big_endian(const Type& type, const Abi& abi) {
  const llvm::StringRef name = llvm::StringRef(type.spelling).ltrim('_');
  for (const char* bits : {"16", "32", "64"}) {
    if (name.starts_with(std::string("be") + bits)) return true;
    if (name.starts_with(std::string("le") + bits)) return false;
  }
  return abi.big_endian;
}

bool is_whole_number(const Type& type) {
  return type.kind == TypeKind::Integer || type.kind == TypeKind::Enum;
}

/// Without qualifiers; empty where it says nothing of what is there.
std::vector<llvm::StringRef> pointee_words(const Type& pointer) {
  std::vector<llvm::StringRef> words = identifiers_in(pointer.canonical);
  llvm::erase_if(words, [](llvm::StringRef word) {
    return llvm::is_contained({"const", "volatile", "restrict", "void"}, word);
  });
  return words;
}

/// Why the same bytes may now read differently; empty if they cannot.
llvm::StringRef change_of_meaning(const Type& before, const Type& after, const Abi& abi) {
  if (before.kind != after.kind && !(is_whole_number(before) && is_whole_number(after))) {
    return "another kind of value";
  }
  if (before.element_bits != after.element_bits) return "divided differently";
  if (before.extents.size() > 1 && after.extents.size() > 1 && before.extents != after.extents) {
    return "divided differently";
  }
  if (before.kind == TypeKind::Pointer) {
    const auto was = pointee_words(before);
    const auto is = pointee_words(after);
    return was.empty() || is.empty() || was == is ? "" : "pointing at another type";
  }
  if (is_big_endian(before, abi) != is_big_endian(after, abi)) return "in another byte order";
  const bool is_bytes = before.is_array() && before.element_bits == 8;
  const bool has_enum = before.kind == TypeKind::Enum || after.kind == TypeKind::Enum;
  if (before.is_signed != after.is_signed && !is_bytes && !has_enum) return "of other signedness";
  return "";
}

}  // namespace

bool keeps_named_type(const Slot& slot) {
  if (!slot.partner || slot.is_open) return false;
  const RecordPtr& mine = slot.member->type.record;
  const RecordPtr& theirs = slot.partner->member->type.record;
  return mine && theirs && mine->name == theirs->name;
}

std::string describe_bits(std::uint64_t bits) {
  const std::uint64_t count = bits % 8 == 0 ? bits / 8 : bits;
  return text("{0} {1}{2}", count, bits % 8 == 0 ? "byte" : "bit", count == 1 ? "" : "s");
}

std::string MemberVerdicts::name_of(const Slot& slot) const {
  return text("'{0}' of '{1}'", slot.path, after.name);
}

bool MemberVerdicts::was_unused(std::uint64_t begin, std::uint64_t end) const {
  return end <= before.size * 8 && llvm::none_of(slots.before, [&](const Slot& slot) {
           return slot.holds_data() && slot.begin < end && begin < slot.end();
         });
}

std::optional<Verdict> MemberVerdicts::resized(const Slot& old_slot, const Slot& new_slot) const {
  const Type& was = old_slot.member->type;
  const Type& is = new_slot.member->type;
  const bool same_element = was.element_bits == is.element_bits;
  // A change inside a record or a wrapper is reported there, unless it is an array's stride.
  if (keeps_named_type(old_slot) && was.extents == is.extents) return std::nullopt;
  if (old_slot.is_open && !was.is_array() && !is.is_array()) return std::nullopt;

  if (was.is_array() && is.is_array() && !same_element &&
      (old_slot.is_open || was.is_flexible() || old_slot.bits() != new_slot.bits())) {
    return Verdict{"member-resized", kBreaking,
                   text("each element of {0} went from {1} to {2}", name_of(new_slot),
                        describe_bits(was.element_bits), describe_bits(is.element_bits))};
  }
  if (old_slot.bits() == new_slot.bits()) return std::nullopt;

  const bool in_place = same_element && was.is_array() && old_slot.begin == new_slot.begin;
  if (in_place && is.is_flexible() && was.element_count() == 1 && before.size == after.size) {
    return Verdict{
        "flexible-array", kCompatible,
        text("{0} became a flexible array, and the record keeps its size", name_of(new_slot))};
  }
  if (in_place && new_slot.end() > old_slot.end() && before.size == after.size &&
      was_unused(old_slot.end(), new_slot.end())) {
    return Verdict{"member-resized", kReview,
                   text("{0} grew from {1} to {2} elements, into space that was unused",
                        name_of(new_slot), was.element_count(), is.element_count())};
  }
  std::string message = text("{0} went from {1} to {2}", name_of(new_slot),
                             describe_bits(old_slot.bits()), describe_bits(new_slot.bits()));
  if (was.spelling != is.spelling) message += text(" ({0} to {1})", was.spelling, is.spelling);
  return Verdict{"member-resized", kBreaking, message};
}

std::optional<Verdict> MemberVerdicts::retyped(const Slot& old_slot, const Slot& new_slot) const {
  const Type& was = old_slot.member->type;
  const Type& is = new_slot.member->type;
  if (old_slot.is_open) return std::nullopt;
  // A typedef can change under an unchanged member.
  const auto shown = was.spelling == is.spelling ? &Type::canonical : &Type::spelling;
  const std::string change =
      text("{0} went from {1} to {2}", name_of(new_slot), was.*shown, is.*shown);
  if (!keeps_named_type(old_slot)) {
    const llvm::StringRef why = was.is_aggregate() && is.is_aggregate()
                                    ? "another record"
                                    : change_of_meaning(was, is, abi);
    if (!why.empty()) {
      return Verdict{"member-retyped", kReview, text("{0}: the same bytes, but {1}", change, why)};
    }
  }
  if (was.spelling == is.spelling) return std::nullopt;
  const bool flexible = was.is_flexible() && is.is_flexible();
  return Verdict{flexible ? "flexible-array" : "member-retyped", kCompatible,
                 change + ", which is laid out and read alike"};
}

std::optional<Verdict> MemberVerdicts::kept(const Slot& slot) const {
  const Slot& now = *slot.partner;
  if (auto verdict = resized(slot, now)) return verdict;
  if (slot.member->name != now.member->name) {
    return Verdict{"member-renamed", kReview,
                   now.is_padding
                       ? text("{0} was retired: '{1}' holds its place", name_of(slot), now.path)
                       : text("{0} was renamed to '{1}'", name_of(slot), now.path)};
  }
  auto verdict = retyped(slot, now);
  if (verdict || slot.begin != now.begin) return verdict;
  if (slot.path != now.path) {
    return Verdict{"member-wrapped", kCompatible,
                   text("{0} is now reached as '{1}', in the same place", name_of(slot), now.path)};
  }
  if (!slot.in_union && now.in_union) {
    return Verdict{"member-wrapped", kCompatible,
                   text("{0} was wrapped in a union, in the same place", name_of(slot))};
  }
  return std::nullopt;
}

std::optional<Verdict> MemberVerdicts::removed(const Slot& slot) const {
  if (!slot.holds_data()) return std::nullopt;
  if (slot.bits() == 0) {
    if (!slot.member->type.is_array()) return std::nullopt;
    return Verdict{"member-removed", kReview,
                   text("{0} was removed; it took no space", name_of(slot))};
  }
  const auto alias = llvm::find_if(slots.before, [&](const Slot& other) {
    return other.holds_data() && other.same_place(slot) && other.partner &&
           other.partner->same_place(slot);
  });
  if (alias != slots.before.end()) {
    return Verdict{"member-removed", kReview,
                   text("{0} was removed; '{1}' still names the same bytes", name_of(slot),
                        alias->partner->path)};
  }
  return Verdict{
      "member-removed", kBreaking,
      text("{0} was removed from {1}", name_of(slot), describe_range({slot.begin, slot.end()}))};
}

std::optional<Verdict> MemberVerdicts::added(const Slot& slot) const {
  if (slot.is_open || slot.end() > before.size * 8) return std::nullopt;
  const std::string range = describe_range({slot.begin, slot.end()});
  if (slot.is_padding) {
    const bool was_implicit = llvm::none_of(
        slots.before, [&](const Slot& other) { return !other.is_open && other.overlaps(slot); });
    if (!was_implicit || slot.bits() == 0) return std::nullopt;
    return Verdict{"reserved-used", kCompatible,
                   text("{0} names the padding at {1}", name_of(slot), range)};
  }
  if (slot.bits() == 0 && !slot.member->type.is_array()) return std::nullopt;
  if (slot.bits() > 0 && was_unused(slot.begin, slot.end())) {
    return Verdict{"reserved-used", kCompatible,
                   text("{0} takes {1}, which was reserved or padding", name_of(slot), range)};
  }
  return Verdict{"member-added", kCompatible,
                 text("{0} was added at {1} and moves nothing", name_of(slot), range)};
}

}  // namespace abiparity
