#include "drift/shifts.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "drift/member_verdicts.hpp"
#include "model/constant.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

Value distance_moved(const Slot& slot) { return Value{slot.partner->begin} - Value{slot.begin}; }

bool has_twin(const Slot& padding, const std::vector<Slot>& others) {
  return llvm::any_of(others, [&](const Slot& other) {
    return other.path == padding.path && other.bits() == padding.bits();
  });
}

/// Of two neighbours that could have caused a move, a real member says more than padding.
bool is_better_culprit(const Slot& slot, const Slot* so_far) {
  return !so_far || (so_far->is_padding && !slot.is_padding);
}

/// For each kept new slot, what was put between it and the kept slot before it.
llvm::DenseMap<const Slot*, const Slot*> insertions(const SlotPairs& slots) {
  llvm::DenseMap<const Slot*, const Slot*> inserted_before;
  const Slot* inserted = nullptr;
  for (const Slot& slot : slots.after) {
    if (slot.is_open) continue;
    if (slot.partner) {
      if (inserted) inserted_before[&slot] = inserted;
      inserted = nullptr;
    } else if (slot.bits() > 0 && !(slot.is_padding && has_twin(slot, slots.before)) &&
               is_better_culprit(slot, inserted)) {
      inserted = &slot;
    }
  }
  return inserted_before;
}

bool changed_size(const Slot& slot, const SlotPairs& slots) {
  if (slot.partner) return slot.bits() != slot.partner->bits();
  return slot.bits() > 0 && !(slot.is_padding && has_twin(slot, slots.after));
}

std::string describe_run(llvm::ArrayRef<const Slot*> run) {
  const Value distance = distance_moved(*run.front());
  const std::string how =
      text("{0} {1}", describe_bits(static_cast<std::uint64_t>(std::max(distance, -distance))),
           distance > 0 ? "later" : "earlier");
  const std::string& first = run.front()->path;
  const std::string& last = run.back()->path;
  if (run.size() == 1) return text("'{0}' moves {1}", first, how);
  if (run.size() == 2) return text("'{0}' and '{1}' move {2}", first, last, how);
  return text("'{0}' to '{1}' ({2} members) move {3}", first, last, run.size(), how);
}

}  // namespace

std::vector<Shift> find_shifts(const SlotPairs& slots) {
  const auto inserted_before = insertions(slots);
  std::vector<Shift> shifts;
  const Slot* changed = nullptr;
  Value last_distance = 0;
  for (const Slot& slot : slots.before) {
    if (slot.is_open) {
      const bool resized_array =
          slot.partner && slot.member->type.is_array() && changed_size(slot, slots);
      if (resized_array && !changed) changed = &slot;
      continue;
    }
    if (slot.partner) {
      const Value distance = distance_moved(slot);
      const Slot* inserted = inserted_before.lookup(slot.partner);
      if (distance != 0 && distance != last_distance) {
        if (inserted && is_better_culprit(*inserted, changed)) {
          shifts.push_back({Shift::Cause::Inserted, inserted, {}});
        } else if (changed) {
          shifts.push_back({Shift::Cause::Changed, changed, {}});
        } else if (last_distance == 0) {
          shifts.push_back({Shift::Cause::Itself, &slot, {}});
        }
      }
      if (distance != 0) shifts.back().moved.push_back(&slot);
      last_distance = distance;
      // A longer array, or one alternative of a union, moves only what follows the whole.
      if (changed && slot.begin >= changed->end()) changed = nullptr;
    }
    if (changed_size(slot, slots) && is_better_culprit(slot, changed)) changed = &slot;
  }
  return shifts;
}

std::string describe_moves(const Shift& shift) {
  std::vector<std::string> runs;
  for (llvm::ArrayRef<const Slot*> rest = shift.moved; !rest.empty();) {
    const auto run = rest.take_while(
        [&](const Slot* slot) { return distance_moved(*slot) == distance_moved(*rest.front()); });
    runs.push_back(describe_run(run));
    rest = rest.drop_front(run.size());
  }
  return llvm::join(runs, "; ");
}

}  // namespace abiparity
