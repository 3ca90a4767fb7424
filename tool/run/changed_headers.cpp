#include "run/changed_headers.hpp"

#include <llvm/Support/BuryPointer.h>

#include "read/headers/library_folders.hpp"
#include "read/headers/reach.hpp"
#include "read/read.hpp"

namespace abiparity {
namespace {

/// So few cost little to read, and reading them shows those that do not compile.
constexpr std::size_t most_read_regardless = 16;

/// Each name with its file.
std::set<std::pair<std::string, std::string>> names_in(const Unit& unit) {
  std::set<std::pair<std::string, std::string>> names;
  const auto add = [&](const auto& it) { names.emplace(it.name, it.location.file()); };
  for (const RecordPtr& record : unit.records) add(*record);
  llvm::for_each(unit.enumerations, add);
  llvm::for_each(unit.constants, add);
  llvm::for_each(unit.symbols, add);
  for (const Variant& variant : unit.variants) {
    if (variant.unit) names.merge(names_in(*variant.unit));
  }
  return names;
}

/// The last identifier of each name that came to a header, or left it. Such a name may have
/// moved, and only the headers that mention it can tell.
llvm::StringSet<> names_that_came_or_went(llvm::ArrayRef<Interface> interfaces) {
  llvm::StringSet<> identifiers;
  const std::size_t half = interfaces.size() / 2;
  for (std::size_t abi = 0; abi < half; ++abi) {
    std::map<llvm::StringRef, std::set<std::pair<std::string, std::string>>> one_sided;
    for (const Unit& unit :
         llvm::concat<const Unit>(interfaces[abi].units, interfaces[half + abi].units)) {
      auto& names = one_sided[unit.header];
      for (const auto& name : names_in(unit)) {
        if (names.erase(name) == 0) names.insert(name);
      }
    }
    for (const auto& names : llvm::make_second_range(one_sided)) {
      for (const llvm::StringRef name : llvm::make_first_range(names)) {
        const llvm::StringRef plain = name.substr(0, name.find_first_of("(<}"));
        identifiers.insert(plain.substr(plain.find_last_of(" :{") + 1));
      }
    }
  }
  return identifiers;
}

/// Gives each unchanged header a unit, also where it did not parse: it cannot have drifted.
void stand_in_for(const std::set<std::string>& unchanged, Interface& interface) {
  std::erase_if(interface.unchecked,
                [&](const Unchecked& it) { return unchanged.contains(it.file); });
  std::set<std::string> missing = unchanged;
  for (const Unit& unit : interface.units) missing.erase(unit.header);
  for (const std::string& header : missing) interface.units.push_back({header});
  std::ranges::sort(interface.units, {}, &Unit::header);
}

bool has_headers(const SidePtr& side) { return std::holds_alternative<HeaderFiles>(side->source); }

}  // namespace

Expected<Versions> read_versions(const std::vector<SidePtr>& sides, ReadOptions options) {
  Versions versions;
  std::optional<Reach> reach;
  std::set<std::string> needed;
  const std::optional<HeaderSet> first =
      llvm::all_of(sides, has_headers) ? llvm::expectedToStdOptional(find_headers(*sides.front()))
                                       : std::nullopt;
  if (first && first->headers.size() > most_read_regardless) {
    const llvm::ArrayRef all = sides;
    const std::size_t half = all.size() / 2;
    if (Error error = Reach::between(all.take_front(half), all.drop_front(half)).moveInto(reach))
      return error;
    versions.unchanged = reach->all();
    needed = reach->reached();
    // Past half of them, one reading of all is cheaper than two of most.
    if (!options.isolated && 2 * needed.size() < versions.unchanged.size() &&
        (needed.empty() || !is_library(*first)))
      options.only_headers = needed;
  }
  if (Error error = read_sides(sides, options).moveInto(versions.interfaces)) return error;
  if (!reach || versions.unchanged.empty()) return versions;

  if (options.only_headers) {
    options.only_headers->merge(reach->mentioning(names_that_came_or_went(versions.interfaces)));
    if (Error error = options.only_headers == needed
                          ? Error::success()
                          : read_sides(sides, options).moveInto(versions.interfaces))
      return error;
  }
  std::erase_if(versions.unchanged, [&](const std::string& it) { return needed.contains(it); });
  for (Interface& interface : versions.interfaces) stand_in_for(versions.unchanged, interface);
  // Freeing it piece by piece would only delay the exit.
  llvm::BuryPointer(std::make_unique<Reach>(std::move(*reach)));
  return versions;
}

std::size_t count_records(const std::vector<Interface>& interfaces,
                          const std::set<std::string>& left_out) {
  std::set<std::pair<llvm::StringRef, llvm::StringRef>> records;
  for (const Interface& interface : interfaces) {
    for (const Unit& unit : interface.units) {
      if (left_out.contains(unit.header)) continue;
      for (const RecordPtr& record : unit.records)
        records.emplace(record->name, record->location.file());
    }
  }
  return records.size();
}

}  // namespace abiparity
