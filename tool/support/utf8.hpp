#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/JSON.h>

#include <string>

namespace abiparity {

/// With U+FFFD for each byte that is not UTF-8. Headers and paths come in any encoding.
inline std::string as_utf8(llvm::StringRef bytes) {
  return llvm::json::isUTF8(bytes) ? bytes.str() : llvm::json::fixUTF8(bytes);
}

}  // namespace abiparity
