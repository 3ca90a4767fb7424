#include "model/interface.hpp"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <cassert>

namespace abiparity {

std::vector<SidePtr> sides_of(const std::vector<SidePair>& pairs) {
  std::vector<SidePtr> sides;
  for (const SidePair& pair : pairs) {
    for (const SidePtr& side : {pair.user, pair.kernel}) {
      if (!llvm::is_contained(sides, side)) sides.push_back(side);
    }
  }
  return sides;
}

const Interface& interface_of(std::span<const Interface> interfaces, const SidePtr& side) {
  const auto found = std::ranges::find(interfaces, side, &Interface::side);
  assert(found != interfaces.end() && "the side was not read");
  return *found;
}

}  // namespace abiparity
