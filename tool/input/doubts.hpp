// Marks, inside a text of make's or the shell's, for what cannot be known without running
// something. A mark travels with the text and holds its own reason, so whoever uses a value learns
// of it.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace abiparity {

/// Stands for any text at all.
std::string unknown_text(llvm::StringRef reason);
/// The same words, each of which may not be there.
std::string possible_words(llvm::StringRef words, llvm::StringRef reason);

bool has_unknown(llvm::StringRef text);
bool has_doubt(llvm::StringRef text);
/// The reason of the first mark; empty if there is none.
std::string doubt_in(llvm::StringRef text);
std::string without_doubts(llvm::StringRef text);

/// Make cannot hold a path with a space in it, so ours go in with another character.
std::string as_one_word(llvm::StringRef path);
std::string with_spaces(llvm::StringRef word);

}  // namespace abiparity
