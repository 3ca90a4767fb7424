// The groups of rules that drift() runs besides those about records.

#pragma once

#include <vector>

#include "drift/matching.hpp"

namespace abiparity {

/// Names and headers that came, went, moved or were renamed.
std::vector<Finding> presence_changes(const Matching& matching, RecordChanges& records);

/// Values and ioctl numbers. One that changes with a record is listed under that record.
std::vector<Finding> constant_changes(const Interface& before, const Matching& matching,
                                      RecordChanges& records);

/// Typedefs, functions, variables, macros and virtual tables that both versions have.
std::vector<Finding> symbol_changes(const Abi& abi, const Matching& matching,
                                    RecordChanges& records);

/// Errors that `check` finds in the new headers only, for each 32/64 pair among their ABIs.
std::vector<Finding> new_mismatches(const std::vector<Interface>& before,
                                    const std::vector<Interface>& after);

}  // namespace abiparity
