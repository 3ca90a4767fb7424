// What a name says about its meaning. Headers state that in no other way.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

#include "model/record.hpp"

namespace abiparity {

/// FOO_MAX, NUM_FOOS, __FOO_AFTER_LAST, kFooCount.
bool names_an_end(llvm::StringRef name);
/// FOO_SIZE, FOO_LEN: a count of the entries before it, or one of them.
bool may_name_an_end(llvm::StringRef name);
/// FOO_RESERVED, FOO_UNUSED_BITS.
bool names_reserved_bits(llvm::StringRef name);
/// FOO_ALL, FOO_VALID_FLAGS, FOO_MASK.
bool names_a_flag_set(llvm::StringRef name);
/// FOO_VERSION, FOO_API_MINOR.
bool names_a_version(llvm::StringRef name);

/// What is left of a record's name without `struct`, `_t` and the like.
std::string stem_of(llvm::StringRef record_name);

/// The member in which a record states its own size, or null.
const Member* own_size_member(const Record& record);

}  // namespace abiparity
