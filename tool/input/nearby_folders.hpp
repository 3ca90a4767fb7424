// A library's headers include each other as they are installed: <dbus/dbus.h> from
// include/dbus-1.0. This finds such folders in the tree that was named, so that the user need not
// give each with -I.

#pragma once

#include "input/header_set.hpp"

namespace abiparity {

/// Fills in HeaderSet::nearby_folders, for the includes that nothing else would find.
void find_nearby_folders(HeaderSet& set);

/// The file that an #include in the file `from` stands for; empty if there is none.
std::string resolve_include(const HeaderSet& set, llvm::StringRef from, llvm::StringRef name,
                            bool is_quoted);

}  // namespace abiparity
