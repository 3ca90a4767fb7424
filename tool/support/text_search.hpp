#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstring>
#include <string>

namespace abiparity {

/// As StringRef::contains, and several times as fast on a whole file, since the C library searches
/// with vectors. A NUL must follow `content`, as in a std::string.
inline bool holds_text(llvm::StringRef content, const std::string& part) {
  for (const char* at = content.begin(); at < content.end(); at += std::strlen(at) + 1) {
    if (std::strstr(at, part.c_str())) return true;
  }
  return false;
}

}  // namespace abiparity
