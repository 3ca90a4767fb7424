// Sums up what a function body or an initializer computes with, so that `fix` can prove that an
// edit leaves the header's own code as it was.

#pragma once

#include <clang/AST/Decl.h>

#include <optional>

namespace abiparity {

/// Changes with the width, sign or kind of any value in the code, with any constant in it, and with
/// the member that any value initializes. A record's own size and offsets do not count, since the
/// compiler keeps up with those. Empty if the declaration has no code.
std::optional<std::uint64_t> code_digest(const clang::Decl& declaration);

}  // namespace abiparity
