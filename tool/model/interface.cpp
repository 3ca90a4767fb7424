#include "model/interface.hpp"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <cassert>

namespace abiparity {
namespace {

template <typename AnyUnit>
std::vector<AnyUnit*> with_variants(std::span<AnyUnit> units) {
  std::vector<AnyUnit*> all;
  for (AnyUnit& unit : units) {
    all.push_back(&unit);
    for (auto& variant : unit.variants) {
      if (variant.unit) all.push_back(&*variant.unit);
    }
  }
  return all;
}

}  // namespace

std::vector<SidePtr> sides_of(const std::vector<SidePair>& pairs) {
  std::vector<SidePtr> sides;
  for (const SidePair& pair : pairs) {
    for (const SidePtr& side : {pair.user, pair.kernel}) {
      if (!llvm::is_contained(sides, side)) sides.push_back(side);
    }
  }
  return sides;
}

std::vector<Unit*> Interface::all_units() { return with_variants<Unit>(units); }

std::vector<const Unit*> Interface::all_units() const { return with_variants<const Unit>(units); }

const Interface& interface_of(std::span<const Interface> interfaces, const SidePtr& side) {
  const auto found = std::ranges::find(interfaces, side, &Interface::side);
  assert(found != interfaces.end() && "the side was not read");
  return *found;
}

}  // namespace abiparity
