// Reads a side whose source is compiled files. DWARF is read in a worker process, so a file whose
// damage crashes LLVM is listed as unchecked like any other.

#pragma once

#include "input/read_options.hpp"
#include "model/interface.hpp"
#include "support/error.hpp"

namespace abiparity {

/// Fills in each interface from the CompiledFiles of its side.
Error read_compiled(llvm::ArrayRef<Interface*> interfaces, const ReadOptions& options);

}  // namespace abiparity
