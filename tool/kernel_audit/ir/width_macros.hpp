// The macros by which C text asks how wide the machine is.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <map>
#include <optional>
#include <string>

namespace abiparity::audit {

/// What they stand for where a 32-bit program is compiled.
std::map<std::string, std::optional<unsigned>> width_macros(llvm::StringRef abi);

bool names_width_macro(llvm::StringRef source);

}  // namespace abiparity::audit
