#pragma once

#include <llvm/Support/JSON.h>

#include "support/error.hpp"

namespace abiparity {

/// llvm::json::parse, which recurses without a limit, behind a limit.
inline Expected<llvm::json::Value> parse_json(llvm::StringRef content) {
  constexpr int kLevels = 1000;
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < content.size(); ++at) {
    const char byte = content[at];
    if (byte == '\\') ++at;
    if (byte == '"') in_string = !in_string;
    if (in_string) continue;
    if (byte == ']' || byte == '}') --depth;
    if ((byte == '[' || byte == '{') && ++depth > kLevels) {
      return fail("it nests more than {0} levels deep", kLevels);
    }
  }
  return llvm::json::parse(content);
}

}  // namespace abiparity
