// Tells compiled files from headers among the paths that the user named, and works out their ABIs.
// `mirror`, `dump`, `drift` and `explain` all take them.

#pragma once

#include "read/debug/debug_reader.hpp"
#include "run/settings.hpp"

namespace abiparity {

struct CompiledInput {
  std::shared_ptr<const llvm::MemoryBuffer> bytes;
  /// Null for raw BTF, which names none.
  const Abi* abi = nullptr;
  CompiledFor traits;

  bool may_be_for(const Abi& other) const;
};

/// Fails unless it is a compiled file for an ABI that we know.
Expected<CompiledInput> open_compiled_file(
    const std::string& path, llvm::vfs::FileSystem& files = *llvm::vfs::getRealFileSystem());

/// Empty if none of the paths is a compiled file. Fails if only some are.
Expected<std::vector<CompiledInput>> open_compiled(
    const std::vector<std::string>& paths,
    llvm::vfs::FileSystem& files = *llvm::vfs::getRealFileSystem());

/// Each once. Raw BTF takes another file's ABI, or else this machine's, if that can be its own.
Expected<std::vector<std::string>> abi_names_of(const std::vector<CompiledInput>& inputs);

/// The files for this ABI. If there are none, all of them, for the reader to say what they are for.
CompiledFiles files_for(const Abi& abi, const std::vector<CompiledInput>& inputs);

/// One interface for each of the settings' ABIs, or else of the files' own.
Expected<std::vector<Interface>> read_compiled_inputs(const std::vector<CompiledInput>& inputs,
                                                      const InputSettings& settings);

}  // namespace abiparity
