// Reads the DWARF of one object file, unit by unit. It follows the file's links to split units
// (.dwo, .dwp) and to a dwz supplement, and refuses the file if one of them is missing.

#pragma once

#include "read/debug/dwarf_table.hpp"
#include "read/debug/object_file.hpp"
#include "read/debug/source_names.hpp"
#include "read/debug/unit_builder.hpp"

namespace abiparity {

bool has_dwarf(const OpenObject& object);

struct DwarfUnits {
  DwarfFile& file;
  /// Never empty. Compile units come first.
  llvm::ArrayRef<llvm::DWARFUnit*> units;
  /// C++ unless all are C.
  WrittenIn language;
};

/// Opens and checks the units for `use`, which returns the first damage that it met, if any.
Error use_dwarf(const OpenObject& object, SourceNames& sources,
                llvm::function_ref<std::string(const DwarfUnits&)> use);

/// Adds every record and enumeration.
Error read_dwarf(const OpenObject& object, SourceNames& sources, UnitBuilder& builder);

}  // namespace abiparity
