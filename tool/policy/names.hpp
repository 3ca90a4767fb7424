// Applies a spec's `names`, which say what a member or a constant is where its name would mislead.

#pragma once

#include <vector>

#include "model/claims.hpp"
#include "model/interface.hpp"

namespace abiparity {

/// Before any rule has seen the interfaces.
void apply_names(const std::vector<NameClaim>& claims, std::vector<Interface>& interfaces);

}  // namespace abiparity
