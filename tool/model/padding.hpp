// Tells padding from data. A header says which is which only through names, and a name is no proof:
// `bytes_reserved` is a quantity. So a name counts as padding only where it can mean nothing else,
// and one that merely could is marked as doubtful, for the rules to mention.

#pragma once

#include <string_view>
#include <vector>

#include "model/record.hpp"

namespace abiparity {

/// Sets the purpose of the members of one struct or union. Every reader calls it.
void mark_padding(std::vector<Member>& members);

/// Lower case, split at underscores and at the humps of camel case, without a C++ scope. Never
/// empty.
std::vector<std::string> words_in_name(std::string_view name);

}  // namespace abiparity
