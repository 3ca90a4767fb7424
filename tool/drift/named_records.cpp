#include "drift/named_records.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace abiparity {

NamedRecords::NamedRecords(llvm::ArrayRef<Unit> units) {
  for (const Unit& unit : units) {
    for (const RecordPtr& record : llvm::concat<const RecordPtr>(unit.records, unit.reached))
      add(record);
    for (const Symbol& symbol : unit.symbols) {
      if (symbol.type.record) add(symbol.type.record);
    }
  }
}

void NamedRecords::add(const RecordPtr& record) {
  auto& namesakes = by_name_[without_tag(record->name)];
  const auto is_repeat = [&](const RecordPtr& known) {
    return known->location.file() == record->location.file();
  };
  if (llvm::any_of(namesakes, is_repeat)) return;
  namesakes.push_back(record);
  add_held(record->members);
}

void NamedRecords::add_held(const std::vector<Member>& members) {
  for (const Member& member : members) {
    if (member.type.record) add(member.type.record);
    add_held(member.members);
  }
}

llvm::ArrayRef<RecordPtr> NamedRecords::named(std::string_view name) const {
  const auto found = by_name_.find(without_tag(name));
  if (found == by_name_.end()) return {};
  return found->second;
}

RecordPtr NamedRecords::successor_of(const Record& record) const {
  const llvm::ArrayRef<RecordPtr> namesakes = named(record.name);
  for (const RecordPtr& other : namesakes) {
    if (other->location.file() == record.location.file()) return other;
  }
  for (const RecordPtr& other : namesakes) {
    // Two builds may stand in two folders.
    if (llvm::sys::path::filename(other->location.file()) ==
        llvm::sys::path::filename(record.location.file()))
      return other;
  }
  return namesakes.empty() ? nullptr : namesakes.front();
}

}  // namespace abiparity
