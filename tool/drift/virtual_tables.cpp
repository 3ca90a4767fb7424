#include "drift/virtual_tables.hpp"

#include <llvm/ADT/STLExtras.h>

namespace abiparity {
namespace {

llvm::SmallVector<llvm::StringRef> slots_of(const Symbol& table) {
  llvm::SmallVector<llvm::StringRef> slots;
  llvm::StringRef(table.definition).split(slots, "; ", -1, /*KeepEmpty=*/false);
  return slots;
}

}  // namespace

TableChange compare_tables(const Symbol& before, const Symbol& after, const TypeChanges& types,
                           Level growth) {
  using How = fact::TableChanged::How;
  const auto was = slots_of(before);
  const auto is = slots_of(after);
  const auto verdict = [](Level level, How how) {
    return Verdict{RuleId::VirtualsChanged, level, fact::TableChanged{how}};
  };
  const bool has_types =
      before.type.parts.size() == was.size() && after.type.parts.size() == is.size();
  // Where a base is described elsewhere, a function may take or leave one of its places.
  const bool is_whole =
      !llvm::is_contained(llvm::concat<const llvm::StringRef>(was, is), unknown_slot);
  if (is.size() < was.size() && is_whole) return {verdict(kBreaking, How::Moved)};

  TableChange change;
  for (const auto& [place, old_slot, new_slot] : llvm::enumerate(
           llvm::ArrayRef(was).take_front(is.size()), llvm::ArrayRef(is).take_front(was.size()))) {
    if (old_slot != new_slot) {
      const auto has_moved = [](llvm::StringRef slot, const auto& others) {
        return slot != unknown_slot && llvm::is_contained(others, slot);
      };
      if (!has_types || has_moved(old_slot, is) || has_moved(new_slot, was))
        return {verdict(kBreaking, How::Moved)};
    }
    if (!has_types || old_slot == unknown_slot || new_slot == unknown_slot) continue;
    const auto inner = types.between(*before.type.parts[place], *after.type.parts[place]);
    llvm::append_range(change.types, inner);
    if (old_slot != new_slot && inner.empty()) change.verdict = verdict(kReview, How::Renamed);
  }
  std::ranges::stable_sort(change.types, std::greater(), &TypeChange::level);
  if (is.size() > was.size()) change.verdict = verdict(is_whole ? growth : kReview, How::Appended);
  if (is.size() < was.size()) change.verdict = verdict(kReview, How::Moved);
  return change;
}

}  // namespace abiparity
