// What the dynamic linker sees of a shared library: its soname and its exported symbols.

#pragma once

#include "model/symbol.hpp"
#include "read/debug/object_file.hpp"

namespace abiparity {

struct ElfExport {
  /// It has no type and no location yet.
  Symbol symbol;
  /// Of its code or data. Absent for a thread-local variable.
  std::optional<std::uint64_t> address;
  /// The code there only chooses the function, and returns its address.
  bool is_indirect = false;
};

/// False for a program, even a position-independent one, and for a separate debug file.
bool is_shared_library(const OpenObject& object);

std::string soname_of(const OpenObject& library);

Expected<std::vector<ElfExport>> exports_of(const OpenObject& library);

}  // namespace abiparity
