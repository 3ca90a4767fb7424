// Finds the source files that `audit` is asked to read, for kernel code and for programs alike.

#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

#include "support/error.hpp"

namespace abiparity {

struct FoundSource {
  /// Absolute, with links resolved.
  std::string path;
  /// Named by the user, and not merely lying in a folder that was.
  bool is_named = false;
};

/// The files among `paths`, and those below the folders among them that have one of the
/// extensions (".c"). Hidden folders are passed over. Sorted, and each once.
Expected<std::vector<FoundSource>> find_sources(const std::vector<std::string>& paths,
                                                llvm::ArrayRef<llvm::StringRef> extensions);

/// Absolute, with links resolved if the file exists.
std::string real_path(llvm::StringRef path);

}  // namespace abiparity
