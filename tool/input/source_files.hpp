// Finds the source files that `audit` is asked to read, for kernel code and for programs alike.

#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

#include "model/finding.hpp"
#include "support/error.hpp"

namespace abiparity {

struct FoundSource {
  /// Absolute, with links resolved.
  std::string path;
  /// Named by the user, and not merely lying in a folder that was.
  bool is_named = false;
};

/// The files among `paths`, and those below the folders among them that have one of the
/// extensions (".c"). Links are followed. Sorted, and each once.
/// A folder or a link that cannot be read is added to `unread`, without an ABI, or is an error.
/// Hidden folders are passed over, and added to `unread` if they hold such files.
Expected<std::vector<FoundSource>> find_sources(const std::vector<std::string>& paths,
                                                llvm::ArrayRef<llvm::StringRef> extensions,
                                                std::vector<Unchecked>* unread = nullptr);

/// The .c files that a source names in `#include "..."`, on any branch, and that lie there.
std::vector<std::string> included_sources(llvm::StringRef path, llvm::StringRef content);

/// Whether a pattern of --skip matches the absolute path, or its end.
bool is_skipped_source(llvm::StringRef path, llvm::ArrayRef<std::string> patterns);

/// Adds each of `unread` that no pattern skips to the report, on each of its pairs.
void report_unread(const std::vector<Unchecked>& unread, llvm::ArrayRef<std::string> patterns,
                   Report& report);

/// The error of a run that would check nothing.
Error fail_all_skipped();

/// Empty if it cannot be read.
std::string content_of(llvm::StringRef file);

/// Absolute, with links resolved if the file exists.
std::string real_path(llvm::StringRef path);

}  // namespace abiparity
