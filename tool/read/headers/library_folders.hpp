// Reads what it can of each side through umbrellas (umbrella.hpp), before the rest is read header
// by header.

#pragma once

#include <llvm/ADT/StringSet.h>

#include "read/headers/batch.hpp"

namespace abiparity {

/// Reads the only header of each set, all at once.
using ReadUmbrellas =
    llvm::function_ref<Expected<std::vector<HeaderResult>>(llvm::ArrayRef<HeaderSet>)>;

struct LibraryFolder {
  /// One for each header that an umbrella has read.
  std::vector<Unit> units;
  /// No fault if they do not compile: parts that are included only under some condition, and
  /// headers that no program can include.
  llvm::StringSet<> unused_parts;
  /// By name, those that need no parse to fail.
  llvm::StringMap<std::string> failures;
};

/// One for each set. That of a set which is no library's folder is empty.
Expected<std::vector<LibraryFolder>> read_library_folders(llvm::ArrayRef<HeaderSet> sets,
                                                          const ReadOptions& options,
                                                          ReadUmbrellas read);

/// Whether some header declares functions or is C++. What one of them means to programs can then
/// depend on a header that it does not include.
bool is_library(const HeaderSet& set);

}  // namespace abiparity
