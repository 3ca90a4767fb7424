// Writes a command's output so that no input is overwritten, and a failure leaves the old file and
// no temporary one.

#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/FileSystem/UniqueID.h>
#include <llvm/Support/raw_ostream.h>

#include <string>

#include "support/error.hpp"

namespace abiparity {

/// Notes the file that -o names, before anything is read. Fails for a header or source file, unless
/// `gen` made it and `is_code` says that this run makes another.
Error announce_output(const std::string& path, bool is_code);

/// Whoever opens an input calls one of these, which fail if it is that file.
Error refuse_output(const std::string& input);
Error refuse_output(llvm::sys::fs::UniqueID input, llvm::StringRef name);

/// Whether the file is the output of `gen`.
bool is_generated_code(const std::string& path);

/// Writes to standard output for "-", else replaces the file atomically.
Error write_output(const std::string& path, llvm::function_ref<void(llvm::raw_ostream&)> write);

}  // namespace abiparity
