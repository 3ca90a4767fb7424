#include "mirror/record_index.hpp"

#include <set>

#include "compare/copied_members.hpp"

namespace abiparity {

std::string name_stem(llvm::StringRef name) {
  name = without_number(name).take_until([](char c) { return c == '<' || c == '['; });
  if (!name.consume_back("_t")) name.consume_back("_s");
  return loose_record_name(name);
}

RecordIndex::RecordIndex(const Interface* interface, bool with_held) {
  if (!interface) return;
  // Two headers that share a part each have a record of their own for it.
  const bool shares_parts = !std::holds_alternative<CompiledFiles>(interface->side->source);
  std::set<std::tuple<std::string_view, std::string_view, std::uint64_t>> seen;
  for (const Unit& unit : interface->units) {
    for (const RecordPtr& record : unit.records) {
      if (shares_parts &&
          !seen.emplace(record->name, record->location.file(), record->size).second) {
        continue;
      }
      all_.push_back(record);
      by_loose_name_[loose_record_name(record->name)].push_back(record);
      by_stem_[name_stem(record->name)].push_back(record);
    }
  }
  if (!with_held) return;
  for (const RecordPtr& record : all_) add_held(record->members);
}

void RecordIndex::add_held(const std::vector<Member>& members) {
  for (const Member& member : members) {
    add_held(member.members);
    const RecordPtr& held = member.type.record;
    if (!held || std::ranges::count(find(held->name), held->name, &Record::name) > 0) continue;
    by_loose_name_[loose_record_name(held->name)].push_back(held);
    add_held(held->members);
  }
}

std::vector<RecordPtr> RecordIndex::find_by_stem(llvm::StringRef name) const {
  return by_stem_.lookup(name_stem(name));
}

std::vector<RecordPtr> RecordIndex::find(llvm::StringRef name) const {
  std::vector<RecordPtr> records = by_loose_name_.lookup(loose_record_name(name));
  const auto keep_if_any = [&](auto is_exact) {
    if (llvm::any_of(records, is_exact)) std::erase_if(records, std::not_fn(is_exact));
  };
  keep_if_any([&](const RecordPtr& it) {
    return bare_name(without_number(it->name)) == bare_name(without_number(name));
  });
  keep_if_any(
      [&](const RecordPtr& it) { return it->name == name || without_number(it->name) == name; });
  return records;
}

}  // namespace abiparity
