// Writes a command's output so that a failure leaves the old file, and no temporary one.

#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <string>

#include "support/error.hpp"

namespace abiparity {

/// Writes to standard output for "-", else replaces the file atomically.
Error write_output(const std::string& path, llvm::function_ref<void(llvm::raw_ostream&)> write);

}  // namespace abiparity
