// Declarations in the language of a copy, for advice and for cures.

#pragma once

#include <string>

#include "model/layout.hpp"

namespace abiparity {

/// A type with the layout of the original's member: "uint64_t", "[4]uint32", "[u8; 6]".
std::string type_in(WrittenIn language, const Field& field);

/// A whole member that fills so many bits.
std::string padding_in(WrittenIn language, std::uint64_t bits, const std::string& name);

}  // namespace abiparity
