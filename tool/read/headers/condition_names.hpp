// Sorts the names that an #if may find undefined by who would define them.

#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <optional>

#include "model/reading.hpp"

namespace abiparity {

/// Nothing for a name that is undefined because it does not hold: a compiler's or a platform's, or
/// the guard of another header.
std::optional<Choice::Kind> kind_of_undefined(llvm::StringRef name);

/// abi-specs/libc_prelude.h defines each of these, so a second try gets them right.
bool is_known_width(llvm::StringRef name);

/// The C library's names that mean something else with a 64-bit time_t and off_t.
llvm::ArrayRef<llvm::StringRef> time_names();
/// Those of them that choose the size, or tell it.
bool is_time_switch(llvm::StringRef name);

}  // namespace abiparity
