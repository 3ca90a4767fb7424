// Finds out whether an #if on an undefined name matters, by reading the header again with that name
// defined. Most such tests only choose an include or add what the kernel alone uses.

#pragma once

#include "read/headers/header_parser.hpp"

namespace abiparity {

/// Reads the header with one more flag.
using Reread = llvm::function_ref<Expected<Unit>(const std::string& flag)>;

/// Those of `names` on which a record or a constant of `unit` depends. A name that `flags` mention
/// is as the user meant it.
std::vector<OpenCondition> find_open_conditions(const Unit& unit,
                                                llvm::ArrayRef<HeaderParser::UndefinedName> names,
                                                llvm::ArrayRef<std::string> flags, Reread reread);

}  // namespace abiparity
