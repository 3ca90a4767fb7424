// What the name of a constant or a member suggests. Headers state intent in no other way, but a
// name is no proof: each answer says whether it can mean anything else.

#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>

#include "model/constant.hpp"

namespace abiparity {

/// FOO_MAX, NUM_FOOS, FOO_END, FOO_MAX_RATE: anything that could be the end of a list.
bool names_an_end(llvm::StringRef name);
/// __FOO_MAX, NSIGSEGV: a name that programs are not meant to send.
bool is_private_name(llvm::StringRef name);
/// Whether such a name says no more than "the end of these entries". ATTR_QUEUE_NUM beside ATTR_MTU
/// says more, and so may be an entry.
bool names_the_end_of(const Constant& constant, llvm::ArrayRef<const Constant*> entries);
/// Whether one of the others makes it an entry: PICK_FIRST does PICK_LAST, and AGG_SUM AGG_COUNT.
bool has_counterpart(const Constant& constant, llvm::ArrayRef<const Constant*> others);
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

/// The member in which a record states its own size.
struct OwnSize {
  /// Null if there is none.
  const Member* member = nullptr;
  /// It may as well hold the size of something else.
  bool is_doubtful = false;
};
OwnSize own_size_of(const Record& record);

}  // namespace abiparity
