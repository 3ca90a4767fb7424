// Shell-style patterns, as users write them in specs and in options such as --skip and --record.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace abiparity {

/// Whether the pattern is empty, is the name itself, or matches it as a glob.
bool matches(llvm::StringRef pattern, llvm::StringRef name);

/// Not empty, and with no wildcard.
bool is_plain_name(llvm::StringRef pattern);

/// A glob that matches this name alone.
std::string as_glob(llvm::StringRef name);

}  // namespace abiparity
