// Go's linker leaves a struct out of the DWARF unless a variable has its type. One that is only
// allocated, or passed as an interface, is still described for Go's own run time, with its fields'
// names and offsets. This reads those descriptions, as Go 1.19 and later write them.

#pragma once

#include "read/debug/object_file.hpp"
#include "read/debug/source_names.hpp"
#include "read/debug/unit_builder.hpp"

namespace abiparity {

/// Adds the named structs that the builder does not have yet. Does nothing for other programs.
Error read_go_types(const OpenObject& object, SourceNames& sources, UnitBuilder& builder);

}  // namespace abiparity
