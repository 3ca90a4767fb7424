// The one place where bytes become text. Whatever reads a user's spec, baseline, snapshot or
// compile database calls as_text(); whatever prints a name from a header calls as_utf8().

#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace abiparity {

/// With U+FFFD for each byte that is not UTF-8. Headers and paths come in any encoding.
std::string as_utf8(llvm::StringRef bytes);

/// A file's content as UTF-8 without a byte-order mark. PowerShell's `>` saves as UTF-16.
std::string as_text(llvm::StringRef bytes);

/// The length of the UTF-8 byte-order mark that a header starts with, or 0. Headers stay bytes,
/// since edits must leave the rest of them as they were.
inline std::size_t mark_length(llvm::StringRef bytes) {
  return bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0;
}

}  // namespace abiparity
