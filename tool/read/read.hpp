// Turns sides into interfaces. Each kind of Source has a reader in a folder below this one, and
// commands call only this.

#pragma once

#include <vector>

#include "input/read_options.hpp"
#include "model/interface.hpp"
#include "support/error.hpp"

namespace abiparity {

/// One interface a side, in order. Fails on wrong usage only: what cannot be read is listed as
/// unchecked.
Expected<std::vector<Interface>> read_sides(const std::vector<SidePtr>& sides,
                                            const ReadOptions& options = {});

/// For two sides of one ABI, whose unchecked files would look alike: starts the reason of each
/// that the other side does not share with "on the NAME side".
void name_sides(Interface& left, Interface& right, const Both<std::string>& names);

}  // namespace abiparity
