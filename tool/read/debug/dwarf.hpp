// Reads the DWARF of one object file, unit by unit. It follows the file's links to split units
// (.dwo, .dwp) and to a dwz supplement, and refuses the file if one of them is missing.

#pragma once

#include "read/debug/object_file.hpp"
#include "read/debug/source_names.hpp"
#include "read/debug/unit_builder.hpp"

namespace abiparity {

bool has_dwarf(const OpenObject& object);

Error read_dwarf(const OpenObject& object, SourceNames& sources, UnitBuilder& builder);

}  // namespace abiparity
