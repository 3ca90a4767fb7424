// Make's syntax for words and arguments, and those of its functions that need nothing but text.

#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace abiparity {

llvm::SmallVector<llvm::StringRef> words_in(llvm::StringRef line);
/// The first of `wanted` that no bracket encloses.
std::size_t find_outside_brackets(llvm::StringRef line, llvm::StringRef wanted);
/// The last one holds the rest, commas and all.
std::vector<llvm::StringRef> split_arguments(llvm::StringRef list, std::size_t most);
std::string replace_text(llvm::StringRef from, llvm::StringRef to, llvm::StringRef source);

/// How many arguments the function has; 0 if it is not one of these.
std::size_t text_function_arity(llvm::StringRef function);
std::string call_text_function(llvm::StringRef function, std::vector<std::string> arguments);

}  // namespace abiparity
