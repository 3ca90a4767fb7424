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

enum class Bearing : std::uint8_t {
  None,
  /// On a record or a constant that the file itself declares, so its own check reports it.
  OnItself,
  /// On something else that an includer could use.
  OnIncluders,
};

/// What the name's test bears on. `unit` and what `reread` gives hold all that the testing file
/// includes, with symbols.
Bearing bearing_of(const Unit& unit, const HeaderParser::UndefinedName& name, Reread reread);

}  // namespace abiparity
