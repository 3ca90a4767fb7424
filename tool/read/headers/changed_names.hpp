// A header may use a name from its own tree without including the file that defines it (see
// providers.hpp). So a change reaches further than includes do, and this follows it by name.

#pragma once

#include <llvm/ADT/StringSet.h>

namespace abiparity {

/// Adds the names that the two versions of a file may define differently.
void add_changed_names(llvm::StringRef before, llvm::StringRef after, llvm::StringSet<>& names);

/// Whether the text uses one of `names` that it does not define. If so, adds what it defines from
/// them to `more`.
bool follow_names(llvm::StringRef text, const llvm::StringSet<>& names, llvm::StringSet<>& more);

}  // namespace abiparity
