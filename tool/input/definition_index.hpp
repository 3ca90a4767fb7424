// Finds which source files may define a function or a table, from their text alone. Reading all of
// Linux takes seconds, so the likeliest files are read first, and each only once.

#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <string>
#include <vector>

namespace abiparity {

class DefinitionIndex {
 public:
  /// Those of `files` in which the name seems to be defined, and not as static.
  std::vector<std::string> among(llvm::StringRef name, const std::vector<std::string>& files);

  /// The same, but it stops reading at the first. Files whose paths share words with the name or
  /// with `hint` are read first. `files` must be the same list each time.
  std::vector<std::string> first_among(llvm::StringRef name, llvm::StringRef hint,
                                       const std::vector<std::string>& files);

  /// All that seems to be defined in `files`, and not as static.
  static llvm::StringSet<> names_in(const std::vector<std::string>& files);

 private:
  void read(const std::string& file);

  llvm::StringSet<> read_;
  /// The values point into `read_`.
  llvm::StringMap<llvm::SmallVector<llvm::StringRef, 1>> definitions_;
  /// Indexes into first_among's list.
  llvm::StringMap<std::vector<std::uint32_t>> files_by_word_;
  llvm::StringSet<> searched_files_;
};

/// Whether the text has `.member =` or `->member =`.
bool sets_member(llvm::StringRef source, llvm::StringRef member);

}  // namespace abiparity
