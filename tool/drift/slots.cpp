#include "drift/slots.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include "drift/name_words.hpp"

namespace abiparity {
namespace {

/// Records that each hold two of the last have exponentially many paths. Past these bounds a
/// member of named type is compared as a whole.
constexpr std::size_t kMostSlots = 4096;
constexpr int kMostRounds = 8;

/// Which members with members of their own are listed against their nature, by path.
struct Exceptions {
  llvm::StringSet<> opened_records;
  llvm::StringSet<> closed_aggregates;
};

void list_slots(const std::vector<Member>& members, const Slot& around, std::uint64_t base,
                const Exceptions& exceptions, std::vector<Slot>& slots) {
  for (const Member& member : members) {
    Slot slot = around;
    if (!member.name.empty()) slot.path += (slot.path.empty() ? "" : ".") + member.name;
    slot.member = &member;
    slot.begin = base + member.bit_offset;
    slot.is_padding |= is_unused_space(member);
    const RecordPtr& record = member.type.record;
    slot.is_open =
        record ? member.name.empty() || exceptions.opened_records.contains(slot.path)
               : member.is_inline_aggregate() &&
                     (member.name.empty() || !exceptions.closed_aggregates.contains(slot.path));
    if (record && slots.size() > kMostSlots) slot.is_open = false;
    if (!around.shown_at) slot.shown_at = &member;
    if (!member.name.empty() || !slot.is_open) slots.push_back(slot);
    if (!slot.is_open) continue;

    slot.in_union |= member.type.kind == TypeKind::Union;
    if (record) {
      list_slots(record->members, slot, slot.begin, exceptions, slots);
    } else {
      slot.shown_at = around.shown_at;
      list_slots(member.members, slot, base, exceptions, slots);
    }
  }
}

std::vector<Slot> slots_of(const Record& record, const Exceptions& exceptions) {
  Slot outermost;
  outermost.in_union = record.is_union;
  std::vector<Slot> slots;
  list_slots(record.members, outermost, 0, exceptions, slots);
  return slots;
}

void link(Slot& before, Slot& after) {
  before.partner = &after;
  after.partner = &before;
}

void link_by_path(std::vector<Slot>& before, std::vector<Slot>& after) {
  llvm::StringMap<Slot*> by_path;
  for (Slot& slot : after) by_path.try_emplace(slot.path, &slot);
  for (Slot& slot : before) {
    Slot* other = by_path.lookup(slot.path);
    if (other && !other->partner && !slot.is_padding) link(slot, *other);
  }
}

bool same_named_type(const Slot& a, const Slot& b) {
  const RecordPtr& left = a.member->type.record;
  const RecordPtr& right = b.member->type.record;
  return left && right && left->name == right->name;
}

/// Whether the members of `slot`'s named type may be what the other side has in its place.
bool may_be_wrapper(const Slot& slot, const std::vector<Slot>& others) {
  if (slot.partner) {
    return slot.partner->member->type.is_aggregate() && !same_named_type(slot, *slot.partner);
  }
  const auto is_candidate = [&](const Slot& other) {
    return !other.partner && other.holds_data() && other.overlaps(slot);
  };
  const auto is_itself = [&](const Slot& other) {
    return is_candidate(other) && same_named_type(slot, other);
  };
  return llvm::any_of(others, is_candidate) && llvm::none_of(others, is_itself);
}

bool add_exceptions(const std::vector<Slot>& slots, const std::vector<Slot>& others,
                    Exceptions& exceptions) {
  bool added = false;
  for (const Slot& slot : slots) {
    if (slot.is_open && slot.partner && !slot.partner->member->type.is_aggregate()) {
      added |= exceptions.closed_aggregates.insert(slot.path).second;
    } else if (slot.holds_data() && slot.member->type.record && may_be_wrapper(slot, others)) {
      added |= exceptions.opened_records.insert(slot.path).second;
    }
  }
  return added;
}

template <typename Predicate>
void link_rest(std::vector<Slot>& before, std::vector<Slot>& after, Predicate matches) {
  for (Slot& slot : before) {
    if (slot.partner || slot.is_padding) continue;
    const auto other = llvm::find_if(after, [&](const Slot& candidate) {
      return !candidate.partner && candidate.is_open == slot.is_open && matches(slot, candidate);
    });
    if (other != after.end()) link(slot, *other);
  }
}

}  // namespace

SlotPairs::SlotPairs(const Record& old_record, const Record& new_record) {
  Exceptions old_exceptions;
  Exceptions new_exceptions;
  for (int round = 0; round < kMostRounds; ++round) {
    before = slots_of(old_record, old_exceptions);
    after = slots_of(new_record, new_exceptions);
    link_by_path(before, after);
    const bool old_changed = add_exceptions(before, after, old_exceptions);
    const bool new_changed = add_exceptions(after, before, new_exceptions);
    if (!old_changed && !new_changed) break;
  }
  for (Slot& slot : after) slot.is_new = true;
  link_rest(before, after, [](const Slot& a, const Slot& b) {
    return a.member->name == b.member->name && a.same_place(b);
  });
  // Before pairing by place, or two members that swap as they are wrapped would pass as renamed.
  link_rest(before, after, [](const Slot& a, const Slot& b) {
    return a.member->name == b.member->name && !b.is_padding;
  });
  link_rest(before, after, [](const Slot& a, const Slot& b) {
    return a.same_place(b) && !b.is_padding && (a.bits() > 0 || b.member->type.is_array());
  });
  link_rest(before, after,
            [](const Slot& a, const Slot& b) { return a.same_place(b) && a.bits() > 0; });
}

}  // namespace abiparity
