// Whether the same bytes read differently once their type has changed. Members, typedefs, variables
// and functions are all judged by it.

#pragma once

#include "model/facts/change.hpp"

namespace abiparity {

using Meaning = fact::MemberRetyped::Meaning;

/// For two types of one size that are not both records.
Meaning change_of_meaning(const Type& before, const Type& after, const Abi& abi,
                          bool both_have_symbols);

}  // namespace abiparity
