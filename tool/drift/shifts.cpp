#include "drift/shifts.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "model/constant.hpp"

namespace abiparity {
namespace {

Value distance_moved(const MatchedField& field) {
  return Value{field.partner->begin} - Value{field.begin};
}

bool has_twin(const MatchedField& padding, const std::vector<MatchedField>& others) {
  return llvm::any_of(others, [&](const MatchedField& other) {
    return other.path == padding.path && other.bits() == padding.bits();
  });
}

/// Of two neighbours that could have caused a move, a real member says more than padding.
bool is_better_culprit(const MatchedField& field, const MatchedField* so_far) {
  return !so_far || (so_far->is_padding && !field.is_padding);
}

/// For each kept new field, what was put between it and the kept field before it.
llvm::DenseMap<const MatchedField*, const MatchedField*> insertions(const MemberMatch& match) {
  llvm::DenseMap<const MatchedField*, const MatchedField*> inserted_before;
  const MatchedField* inserted = nullptr;
  for (const MatchedField& field : match.right) {
    if (field.is_open) continue;
    if (field.partner) {
      if (inserted) inserted_before[&field] = inserted;
      inserted = nullptr;
    } else if (field.bits() > 0 && !(field.is_padding && has_twin(field, match.left)) &&
               is_better_culprit(field, inserted)) {
      inserted = &field;
    }
  }
  return inserted_before;
}

bool changed_size(const MatchedField& field, const MemberMatch& match) {
  if (field.partner) return field.bits() != field.partner->bits();
  return field.bits() > 0 && !(field.is_padding && has_twin(field, match.right));
}

}  // namespace

std::vector<Shift> find_shifts(const MemberMatch& match) {
  const auto inserted_before = insertions(match);
  std::vector<Shift> shifts;
  const MatchedField* changed = nullptr;
  Value last_distance = 0;
  for (const MatchedField& field : match.left) {
    if (field.is_open) {
      const bool resized_array =
          field.partner && field.member->type.is_array() && changed_size(field, match);
      if (resized_array && !changed) changed = &field;
      continue;
    }
    if (field.partner) {
      const Value distance = distance_moved(field);
      const MatchedField* inserted = inserted_before.lookup(field.partner);
      if (distance != 0 && distance != last_distance) {
        if (inserted && is_better_culprit(*inserted, changed)) {
          shifts.push_back({Shift::Cause::Inserted, inserted, {}});
        } else if (changed) {
          shifts.push_back({Shift::Cause::Changed, changed, {}});
        } else if (last_distance == 0) {
          shifts.push_back({Shift::Cause::Itself, &field, {}});
        }
      }
      if (distance != 0) shifts.back().moved.push_back(&field);
      last_distance = distance;
      // A longer array, or one alternative of a union, moves only what follows the whole.
      if (changed && field.begin >= changed->end()) changed = nullptr;
    }
    if (changed_size(field, match) && is_better_culprit(field, changed)) changed = &field;
  }
  return shifts;
}

std::vector<fact::MovedRun> runs_of(const Shift& shift) {
  std::vector<fact::MovedRun> runs;
  for (llvm::ArrayRef<const MatchedField*> rest = shift.moved; !rest.empty();) {
    const auto run = rest.take_while([&](const MatchedField* field) {
      return distance_moved(*field) == distance_moved(*rest.front());
    });
    runs.push_back({run.front()->path, run.back()->path, run.size(), distance_moved(*run.front())});
    rest = rest.drop_front(run.size());
  }
  return runs;
}

}  // namespace abiparity
