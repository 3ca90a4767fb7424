#include "fix/changes.hpp"

#include <llvm/ADT/StringMap.h>

#include <set>

#include "compare/member_match.hpp"
#include "compare/readings.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

std::string describe(const Record& before, const Record& after) {
  if (before.size != after.size) return text("goes from {0} to {1} bytes", before.size, after.size);
  for (const FieldPair& field : MemberMatch(before, after)) {
    if (!field.left || !field.left->is_leaf()) continue;
    if (!field.right) return text("loses '{0}'", field.left->path);
    const Differences& differs = field.differs();
    if (differs.offset) return text("moves '{0}'", field.left->path);
    if (differs.size || differs.element_size)
      return text("changes the width of '{0}'", field.left->path);
    if (differs.sign) return text("changes the sign of '{0}'", field.left->path);
  }
  return "";
}

std::string describe(const Constant& before, const Constant& after) {
  if (before.validity != Validity::Valid) return "";
  if (after.validity != Validity::Valid) return "can no longer be computed";
  if (before.value == after.value) return "";
  return text("goes from {0} to {1}", to_hex(before.value), to_hex(after.value));
}

const Record* item(const RecordPtr& record) { return record.get(); }
const Constant* item(const Constant& constant) { return &constant; }

template <typename T>
void compare(const std::vector<T>& before, const std::vector<T>& after, Change blank,
             std::vector<Change>& changes) {
  llvm::StringMap<const T*> by_name;
  for (const T& entry : after) by_name[item(entry)->name] = &entry;
  for (const T& entry : before) {
    const T* now = by_name.lookup(item(entry)->name);
    blank.words = now ? describe(*item(entry), *item(*now)) : "is gone";
    if (blank.words.empty()) continue;
    blank.subject = {item(entry)->name, item(entry)->location.file()};
    changes.push_back(blank);
  }
}

/// `add` gets each header that both have, and a Change that lacks only its subject and words.
template <typename Add>
std::vector<Change> for_each_unit(const std::vector<Interface>& before,
                                  const std::vector<Interface>& after, Add add) {
  std::vector<Change> changes;
  for (const Interface& now : after) {
    const std::vector<Unit>& old_units = interface_of(before, now.side).units;
    for (const Unit& unit : now.units) {
      const auto old = std::ranges::lower_bound(old_units, unit.header, {}, &Unit::header);
      if (old == old_units.end() || old->header != unit.header) continue;
      add(*old, unit, Change{.side = now.side, .header = unit.header}, changes);
      std::set<Choices> readings;
      for (const Variant& variant : llvm::concat<const Variant>(old->variants, unit.variants))
        readings.insert(variant.reading);
      for (const Choices& reading : readings) {
        const Unit* was = unit_in(*old, reading);
        const Unit* is = unit_in(unit, reading);
        const Change blank{{"", unit.header}, now.side, unit.header, "no longer compiles", reading};
        if (was && is) add(*was, *is, blank, changes);
        if (was && !is && find_variant(unit, reading)) changes.push_back(blank);
      }
    }
  }
  return changes;
}

}  // namespace

std::vector<Change> changes_between(const std::vector<Interface>& before,
                                    const std::vector<Interface>& after) {
  return for_each_unit(before, after,
                       [](const Unit& old, const Unit& now, const Change& blank, auto& changes) {
                         compare(old.records, now.records, blank, changes);
                         compare(old.constants, now.constants, blank, changes);
                       });
}

std::vector<Change> code_changes_between(const std::vector<Interface>& before,
                                         const std::vector<Interface>& after) {
  return for_each_unit(
      before, after, [](const Unit& old, const Unit& now, Change change, auto& changes) {
        // By position, since overloads share a name.
        for (const auto& [index, was] : llvm::enumerate(old.code)) {
          const Code* is = index < now.code.size() && now.code[index].name == was.name
                               ? &now.code[index]
                               : nullptr;
          if (is && is->digest == was.digest && is->error.empty() == was.error.empty()) continue;
          change.subject = {was.name, was.location.file()};
          change.words = is && !is->error.empty() ? text("no longer compiles ({0})", is->error)
                                                  : "would compute with other widths or values";
          changes.push_back(change);
        }
      });
}

}  // namespace abiparity
