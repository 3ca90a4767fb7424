// The reader of compiled files: objects, archives, programs and libraries with DWARF or BTF, and
// raw BTF. What it gives is what the compiler really laid out, whatever the language or the flags.

#pragma once

#include <llvm/Support/MemoryBuffer.h>

#include <string>
#include <vector>

#include "model/interface.hpp"
#include "support/error.hpp"

namespace abiparity {

/// Whether these first bytes of a file are those of a compiled file or of raw BTF.
bool is_compiled(llvm::StringRef bytes);

/// What a compiled file says of its ABI.
struct CompiledFor {
  /// Empty for raw BTF, which tells no more than the two below.
  std::string abi_name;
  bool big_endian = false;
  /// 0 if it does not show.
  unsigned long_bits = 0;
};

Expected<CompiledFor> compiled_for(llvm::MemoryBufferRef file);

struct DebugTypes {
  std::vector<Unit> units;
  /// The file itself, or members of an archive.
  std::vector<Unchecked> unchecked;
  std::optional<Library> library;
};

/// Whether it is a shared library, as opposed to a program, an object or a separate debug file.
bool is_shared_library(llvm::MemoryBufferRef file);

/// The file must be one. This too belongs in a worker process.
DebugTypes read_shared_library(llvm::MemoryBufferRef file, const Abi& abi);

/// The buffer's identifier is the file's path. LLVM may crash on a damaged object file, so the
/// program reads those in a worker process. Of BTF, which holds a whole kernel, `is_wanted` can
/// choose the records by name; what they hold comes with them.
DebugTypes read_debug_types(llvm::MemoryBufferRef file, const Abi& abi,
                            llvm::function_ref<bool(llvm::StringRef)> is_wanted = nullptr);

}  // namespace abiparity
