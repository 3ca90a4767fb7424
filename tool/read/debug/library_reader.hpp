// Reads a shared library as programs meet it: its exports, and from its DWARF their types and all
// that those lead to. Nothing else in the debug information is converted.

#pragma once

#include "read/debug/debug_reader.hpp"
#include "read/debug/object_file.hpp"

namespace abiparity {

/// Fills in `types.library`, and lists as unchecked the exports whose types it could not read.
void read_library(const OpenObject& object, const Abi& abi, DebugTypes& types);

/// Whether it should have a type and has none. Tables and thunks never have one.
bool lacks_type(const Symbol& symbol);

}  // namespace abiparity
