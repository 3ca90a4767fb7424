// Makes findings of the calls that do not work, one for each cause: a missing handler is one
// finding however many ioctls it loses, and so is a record that several of them pass.

#pragma once

#include "abi/catalog.hpp"
#include "model/finding.hpp"

namespace abiparity::audit {

std::vector<Finding> findings_of(const std::vector<AuditedCall>& calls,
                                 const std::vector<AbiPair>& pairs);

}  // namespace abiparity::audit
