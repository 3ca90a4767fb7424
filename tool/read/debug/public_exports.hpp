// Tells which of a shared library's exports its public headers offer to programs.

#pragma once

#include "input/header_set.hpp"

namespace abiparity {

/// Sets Symbol::is_private, and moves each export to its declaration. `headers` were read from
/// `set`. Returns whether they tell the types of all that the debug information does not.
bool mark_public_exports(Library& library, const Interface& headers, const HeaderSet& set);

}  // namespace abiparity
