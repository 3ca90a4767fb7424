// What the snapshot's reader and writer must spell alike.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <array>

namespace abiparity {

/// How a snapshot spells the values of each enum, in the order of their enumerators.
inline constexpr std::array<llvm::StringRef, 7> kTypeKindWords = {
    "integer", "enum", "float", "pointer", "struct", "union", "other"};
inline constexpr std::array<llvm::StringRef, 3> kValidityWords = {"valid", "overflows",
                                                                  "unresolved"};

inline constexpr std::array<llvm::StringRef, 3> kByteOrderWords = {"native", "little", "big"};
inline constexpr std::array<llvm::StringRef, 6> kChoiceKindWords = {
    "command", "kernel", "side", "option", "time", "compiler"};
inline constexpr std::array<llvm::StringRef, 3> kPassingWords = {"unknown", "copy", "address"};
inline constexpr std::array<llvm::StringRef, 6> kSymbolKindWords = {
    "typedef", "function", "variable", "inline", "macro", "virtual_table"};

}  // namespace abiparity
