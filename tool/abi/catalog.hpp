// The ABIs of abi-specs/abis.yaml, and the names by which users ask for them.

#pragma once

#include <string>
#include <vector>

#include "model/abi.hpp"
#include "support/error.hpp"

namespace abiparity {

/// A pair as the user names it. run/sides.hpp makes a SidePair of it.
struct AbiPair {
  const Abi* user = nullptr;
  const Abi* kernel = nullptr;

  std::string name() const { return user->name + ":" + kernel->name; }
  bool operator==(const AbiPair&) const = default;
};

const std::vector<Abi>& all_abis();

/// By name or alias, in any case.
Expected<const Abi*> find_abi(llvm::StringRef name);

/// Each of these drops repeats, and gives the defaults for an empty list.
Expected<std::vector<const Abi*>> parse_abis(const std::vector<std::string>& names);
Expected<std::vector<AbiPair>> parse_pairs(const std::vector<std::string>& names);

std::vector<const Abi*> abis_of(const std::vector<AbiPair>& pairs);

}  // namespace abiparity
