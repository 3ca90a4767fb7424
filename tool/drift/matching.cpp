#include "drift/matching.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

#include <functional>

namespace abiparity {
namespace {

using llvm::StringRef;

/// A declaration's name and file, which the units that share it agree on.
using Identity = std::pair<StringRef, StringRef>;

template <typename Handle>
Identity identity(const Handle& declaration) {
  return {declaration->name, declaration->location.file()};
}

RecordPtr handle(const RecordPtr& record) { return record; }
const Constant* handle(const Constant& constant) { return &constant; }
const Enumeration* handle(const Enumeration& enumeration) { return &enumeration; }

const Symbol* handle(const Symbol& symbol) { return &symbol; }

struct Catalog {
  explicit Catalog(const Interface& interface) : units(interface.units) {
    for (const Unit& unit : units) by_header[unit.header] = &unit;
    for (const Unchecked& header : interface.unchecked) unparsed.insert(header.file);
  }

  const std::vector<Unit>& units;
  llvm::StringMap<const Unit*> by_header;
  llvm::StringSet<> unparsed;
};

struct Catalogs {
  Catalog before;
  Catalog after;

  bool are_single_headers() const {
    return before.units.size() == 1 && after.units.size() == 1 && before.unparsed.empty() &&
           after.unparsed.empty();
  }

  const Unit* successor(const Unit& unit) const {
    return are_single_headers() ? &after.units.front() : after.by_header.lookup(unit.header);
  }
};

template <typename Item>
class Matcher {
 public:
  using Handle = decltype(handle(std::declval<Item>()));
  using Alike = std::function<bool(const Handle&, const Handle&)>;

  Matcher(const Catalogs& sides, std::vector<Item> Unit::* items, Alike alike)
      : sides_(sides), items_(items), alike_(std::move(alike)) {}

  /// `also_visible`: what the new headers use without declaring it.
  Matches<Handle> run(const std::vector<Handle>& also_visible = {}) {
    for (const Unit& unit : sides_.before.units) {
      if (const Unit* successor = sides_.successor(unit)) match_within(unit, *successor);
    }
    llvm::StringMap<std::vector<Handle>> by_name;
    for (const Unit& unit : sides_.after.units) {
      for (const Item& item : unit.*items_) by_name[handle(item)->name].push_back(handle(item));
    }
    for (const Handle& item : also_visible) by_name[item->name].push_back(item);

    for (const Handle& item : unmatched(sides_.before, old_matched_, sides_.after)) {
      if (const Handle found = best_of(item, by_name[item->name])) {
        keep(item, found);
      } else {
        matches_.removed.push_back(item);
      }
    }
    matches_.added = unmatched(sides_.after, new_matched_, sides_.before);
    return std::move(matches_);
  }

 private:
  void match_within(const Unit& before, const Unit& after) {
    llvm::DenseMap<StringRef, Handle> by_name;
    for (const Item& item : after.*items_) by_name.try_emplace(handle(item)->name, handle(item));
    for (const Item& item : before.*items_) {
      const auto found = by_name.find(handle(item)->name);
      if (found == by_name.end()) continue;
      keep(handle(item), found->second);
      by_name.erase(found);
    }
  }

  void keep(const Handle& before, const Handle& after) {
    const bool old_is_fresh = old_matched_.insert(identity(before)).second;
    const bool new_is_fresh = new_matched_.insert(identity(after)).second;
    // An includer's macros can change a shared declaration, so only equal repeats are dropped.
    if (!old_is_fresh && !new_is_fresh && alike_(before, after)) return;
    matches_.kept.push_back({before, after});
  }

  /// A namesake that differs and has a past of its own is another thing, not a successor.
  Handle best_of(const Handle& item, const std::vector<Handle>& namesakes) const {
    Handle best{};
    for (const Handle& other : namesakes) {
      if (alike_(item, other)) return other;
      if (!best && !new_matched_.contains(identity(other))) best = other;
    }
    return best;
  }

  std::vector<Handle> unmatched(const Catalog& side, llvm::DenseSet<Identity> seen,
                                const Catalog& other) const {
    std::vector<Handle> rest;
    for (const Unit& unit : side.units) {
      if (other.unparsed.contains(unit.header)) continue;
      for (const Item& item : unit.*items_) {
        const Identity id = identity(handle(item));
        if (!other.unparsed.contains(id.second) && seen.insert(id).second) {
          rest.push_back(handle(item));
        }
      }
    }
    return rest;
  }

  const Catalogs& sides_;
  std::vector<Item> Unit::* items_;
  Alike alike_;
  llvm::DenseSet<Identity> old_matched_;
  llvm::DenseSet<Identity> new_matched_;
  Matches<Handle> matches_;
};

class UsedRecords {
 public:
  explicit UsedRecords(const Interface& interface) {
    for (const Unit& unit : interface.units) {
      for (const RecordPtr& record : unit.records) visit(record->members);
      for (const Constant& constant : unit.constants) {
        for (const Type& type : constant.measures) visit(type);
      }
    }
  }

  std::vector<RecordPtr> records;

 private:
  void visit(const std::vector<Member>& members) {
    for (const Member& member : members) {
      visit(member.type);
      visit(member.members);
    }
  }

  void visit(const Type& type) {
    if (!type.record || !seen_.insert(identity(type.record)).second) return;
    records.push_back(type.record);
    visit(type.record->members);
  }

  llvm::DenseSet<Identity> seen_;
};

/// A C++ function is named after its true parameters, so one that is written as before may still
/// have gone and come: f(time_t) was f(long).
void pair_respelled(Matches<const Symbol*>& symbols) {
  const auto as_written = [](const Symbol* it) {
    return it->name.substr(0, it->name.find('(')) + it->type.spelling;
  };
  llvm::StringMap<const Symbol*> added;
  for (const Symbol* symbol : symbols.added) added.try_emplace(as_written(symbol), symbol);
  llvm::DenseSet<const Symbol*> paired;
  for (const Symbol* gone : symbols.removed) {
    const Symbol* heir = added.lookup(as_written(gone));
    if (!heir || !paired.insert(heir).second) continue;
    paired.insert(gone);
    symbols.kept.push_back({gone, heir});
  }
  std::erase_if(symbols.removed, [&](const Symbol* it) { return paired.contains(it); });
  std::erase_if(symbols.added,
                [&](const Symbol* it) { return it->is_private || paired.contains(it); });
}

llvm::StringSet<> headers_only_in(const Catalog& side, const Catalog& other) {
  llvm::StringSet<> headers;
  for (const Unit& unit : side.units) {
    if (!other.by_header.contains(unit.header) && !other.unparsed.contains(unit.header)) {
      headers.insert(unit.header);
    }
  }
  return headers;
}

}  // namespace

Matching match(const Interface& before, const Interface& after, RecordChanges& records) {
  const Catalogs sides{Catalog(before), Catalog(after)};
  Matching matching;
  matching.records =
      Matcher<RecordPtr>(sides, &Unit::records, [&](const RecordPtr& a, const RecordPtr& b) {
        return records.alike(*a, *b);
      }).run(UsedRecords(after).records);
  matching.constants =
      Matcher<Constant>(sides, &Unit::constants, [](const Constant* a, const Constant* b) {
        return a->value == b->value && a->validity == b->validity;
      }).run();
  matching.enumerations = Matcher<Enumeration>(sides, &Unit::enumerations,
                                               [](const Enumeration* a, const Enumeration* b) {
                                                 return a->size == b->size;
                                               })
                              .run();
  if (before.has_symbols && after.has_symbols) {
    matching.symbols =
        Matcher<Symbol>(sides, &Unit::symbols, [](const Symbol* a, const Symbol* b) {
          return a->definition == b->definition && a->type.canonical == b->type.canonical;
        }).run();
    pair_respelled(matching.symbols);
  } else {
    // Only one version can tell these either.
    const auto is_newer_kind = [](const Constant* it) {
      return it->uses_known_macros || !it->arguments.empty() ||
             it->validity == Validity::Unresolved;
    };
    std::erase_if(before.has_symbols ? matching.constants.removed : matching.constants.added,
                  is_newer_kind);
  }
  if (sides.are_single_headers()) {
    matching.only_header = {before.units.front().header, after.units.front().header};
  } else {
    matching.removed_headers = headers_only_in(sides.before, sides.after);
    matching.added_headers = headers_only_in(sides.after, sides.before);
  }
  return matching;
}

}  // namespace abiparity
