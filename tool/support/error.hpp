// How errors reach the user, and the formatting that messages are made with.

#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/FormatVariadic.h>

#include <string>
#include <utility>

namespace abiparity {

using llvm::Error;
using llvm::Expected;

template <typename... Args>
std::string text(const char* format, Args&&... args) {
  return llvm::formatv(format, std::forward<Args>(args)...).str();
}

/// An error for the user. The program prints it after "abiparity: error: " and exits with 2.
template <typename... Args>
Error fail(const char* format, Args&&... args) {
  return llvm::createStringError(text(format, std::forward<Args>(args)...));
}

/// "; did you mean 'x'?", or nothing.
inline std::string suggest(llvm::StringRef written, llvm::ArrayRef<llvm::StringRef> known) {
  std::string suggestion;
  unsigned nearest = 3;
  for (const llvm::StringRef candidate : known) {
    const unsigned distance = written.edit_distance_insensitive(candidate);
    if (distance >= nearest) continue;
    nearest = distance;
    suggestion = text("; did you mean '{0}'?", candidate);
  }
  return suggestion;
}

}  // namespace abiparity
