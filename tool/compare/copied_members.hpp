// How a name survives being copied into another language, and which members of a copy and of its
// original therefore belong together. member_match.hpp uses it for Depth::Copied.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

#include "compare/member_match.hpp"

namespace abiparity {

/// "x" for "x___2", as the second record of that name in BTF is called.
llvm::StringRef without_number(llvm::StringRef name);

/// A record's name without keyword, package, case and underscores: "pcmstatus" for both
/// "main.PcmStatus" and "struct pcm_status".
std::string loose_record_name(llvm::StringRef name);

/// Gives partners to the fields whose names correspond. It also marks as padding what bindings
/// name so, such as Go's `_`.
void link_copied(std::vector<MatchedField>& copy, std::vector<MatchedField>& original);

/// Whether two partners are records of one name, the first of them the user's own. They are then
/// a copy and an original in their own right, and stay closed here.
bool is_compared_apart(const Field& copy, const Field& original);

/// For each field, the index of the one that holds it, or -1.
std::vector<int> parents_of(const std::vector<MatchedField>& fields);

}  // namespace abiparity
