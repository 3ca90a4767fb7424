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

}  // namespace abiparity
