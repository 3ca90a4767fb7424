// Opens an object file so that LLVM can read its debug sections, and finds the other files to
// which it points: separate debug information, and a dwz supplement.

#pragma once

#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/MemoryBuffer.h>

#include <optional>
#include <string>

#include "support/error.hpp"

namespace abiparity {

struct OpenObject {
  /// Of the file on disk; for a member, of its archive.
  std::string path;
  std::unique_ptr<llvm::MemoryBuffer> bytes;
  std::unique_ptr<llvm::object::ObjectFile> file;

  /// As stored; empty if there is none.
  llvm::StringRef section(llvm::StringRef name) const;
};

Expected<OpenObject> open_object(std::string path, std::unique_ptr<llvm::MemoryBuffer> bytes);

/// The name of the ABI that it was built for, or of its processor if we have no such ABI.
std::string abi_name_of(const llvm::object::ObjectFile& file);

/// What `objcopy --only-keep-debug` split off, by build id or by name, where GDB looks for it.
/// Nothing if the object names no such file and none is found; an error if a named one is not.
Expected<std::optional<OpenObject>> open_separate_debug_file(const OpenObject& object);

/// Likewise, the file into which dwz moved what several programs have in common.
Expected<std::optional<OpenObject>> open_supplement(const OpenObject& object);

}  // namespace abiparity
