// Gives proven edits to the user: as a diff, or written into the headers.

#pragma once

#include <llvm/Support/raw_ostream.h>

#include "fix/pending_edits.hpp"
#include "support/error.hpp"

namespace abiparity {

/// For `patch -p1` and `git apply` in the working folder.
void write_unified_diff(const PendingEdits& pending, llvm::raw_ostream& out);

/// Changes all the headers, or none.
Error write_files(const PendingEdits& pending);

}  // namespace abiparity
