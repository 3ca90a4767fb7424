#pragma once

#include <vector>

#include "input/request.hpp"
#include "model/interface.hpp"
#include "support/error.hpp"

namespace abiparity {

/// Parses the request's headers, each as if alone, for each ABI; one interface an ABI, in order.
/// Fails on wrong usage only: a header that cannot be parsed is listed as unchecked.
Expected<std::vector<Interface>> extract(const Request& request,
                                         const std::vector<const Abi*>& abis);

}  // namespace abiparity
