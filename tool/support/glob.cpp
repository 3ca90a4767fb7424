#include "support/glob.hpp"

#include <llvm/Support/GlobPattern.h>

namespace abiparity {

bool matches(llvm::StringRef pattern, llvm::StringRef name) {
  if (pattern.empty() || pattern == name) return true;
  const auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(pattern));
  return glob && glob->match(name);
}

bool is_plain_name(llvm::StringRef pattern) {
  return !pattern.empty() && pattern.find_first_of("*?[") == llvm::StringRef::npos;
}

std::string as_glob(llvm::StringRef name) {
  std::string glob;
  for (const char c : name) {
    if (llvm::StringRef("*?[]{}\\").contains(c)) glob += '\\';
    glob += c;
  }
  return glob;
}

}  // namespace abiparity
