#pragma once

#include <string>
#include <vector>

#include "model/abi.hpp"
#include "support/error.hpp"

namespace abiparity {

const std::vector<Abi>& all_abis();

/// By name or alias, in any case.
Expected<const Abi*> find_abi(llvm::StringRef name);

/// Each of these drops repeats, and gives the defaults for an empty list.
Expected<std::vector<const Abi*>> parse_abis(const std::vector<std::string>& names);
Expected<std::vector<AbiPair>> parse_pairs(const std::vector<std::string>& names);

std::vector<const Abi*> abis_of(const std::vector<AbiPair>& pairs);

}  // namespace abiparity
