#pragma once

#include <llvm/ADT/StringRef.h>

#include <vector>

#include "model/record.hpp"

namespace abiparity {

/// What a name says about its meaning. Headers state that in no other way.

/// FOO_MAX, NUM_FOOS, __FOO_AFTER_LAST, kFooCount.
bool names_an_end(llvm::StringRef name);
/// FOO_ALL, FOO_VALID_FLAGS, FOO_MASK.
bool names_a_flag_set(llvm::StringRef name);
/// FOO_VERSION, FOO_API_MINOR.
bool names_a_version(llvm::StringRef name);

/// The member in which a record states its own size, or null.
const Member* own_size_member(const Record& record);

/// The identifiers in a piece of source text.
std::vector<llvm::StringRef> identifiers_in(llvm::StringRef source);

}  // namespace abiparity
