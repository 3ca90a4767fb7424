// Spares `drift` the headers that a change cannot reach.

#pragma once

#include <set>

#include "input/read_options.hpp"
#include "model/interface.hpp"
#include "support/error.hpp"

namespace abiparity {

struct Versions {
  /// The old sides, then the new ones.
  std::vector<Interface> interfaces;
  /// The headers that mean the same in both versions. Each has a unit, which may be empty.
  std::set<std::string> unchanged;
};

/// `sides` holds the old ones, then the new ones in the same order.
Expected<Versions> read_versions(const std::vector<SidePtr>& sides, ReadOptions options);

/// The distinct records outside the named headers, so that the count does not depend on which of
/// those were read.
std::size_t count_records(const std::vector<Interface>& interfaces,
                          const std::set<std::string>& left_out);

}  // namespace abiparity
