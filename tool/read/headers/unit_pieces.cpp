#include "read/headers/unit_pieces.hpp"

#include <llvm/ADT/StringMap.h>

#include "compare/unit_differences.hpp"

namespace abiparity {
namespace {

class Pieces {
 public:
  Pieces(const Unit& whole, const HeaderSet& set) {
    for (const auto& file : whole.files) {
      if (!std::ranges::binary_search(set.headers, file->name, {}, &Header::name)) continue;
      if (numbers_.try_emplace(file->name, names_.size()).second) names_.push_back(file->name);
    }
  }

  bool empty() const { return names_.empty(); }
  std::size_t number_of(const Location& location) const { return numbers_.lookup(location.file()); }

  /// Leaves only the variants in `whole`.
  std::vector<Unit> split(Unit& whole) const {
    std::vector<Unit> pieces;
    pieces.reserve(names_.size());
    for (const std::string& name : names_) pieces.push_back({.header = name});
    const auto share = [&](auto list, auto location_of) {
      for (auto& item : std::exchange(whole.*list, {}))
        (pieces[number_of(location_of(item))].*list).push_back(std::move(item));
    };
    const auto place = [](const auto& it) -> const Location& { return it.location; };
    share(&Unit::records, [](const RecordPtr& it) -> const Location& { return it->location; });
    share(&Unit::enumerations, place);
    share(&Unit::constants, place);
    share(&Unit::symbols, place);
    share(&Unit::skipped, [](const SkippedText& it) -> const Location& { return it.start; });
    share(&Unit::files, [](const auto& file) { return Location{.source = file}; });
    pieces.front().reached = std::move(whole.reached);
    return pieces;
  }

 private:
  std::vector<std::string> names_;
  llvm::StringMap<std::size_t> numbers_;
};

bool differ(const Unit& one, const Unit& other) {
  return !new_or_changed_names(one, other).empty() || !new_or_changed_names(other, one).empty();
}

}  // namespace

std::vector<Unit> split_by_header(Unit whole, const HeaderSet& set) {
  const Pieces pieces(whole, set);
  if (pieces.empty()) return {};
  std::vector<Unit> units = pieces.split(whole);
  for (Variant& variant : whole.variants) {
    if (!variant.unit) {
      units[pieces.number_of(variant.location)].variants.push_back(std::move(variant));
      continue;
    }
    std::vector<Unit> others = pieces.split(*variant.unit);
    for (auto [unit, other] : llvm::zip_equal(units, others)) {
      // The first holds the system's records, which may differ though nothing else does.
      if (&unit == &units.front() || differ(unit, other))
        unit.variants.push_back({variant.reading, variant.location, std::move(other)});
    }
  }
  return units;
}

}  // namespace abiparity
