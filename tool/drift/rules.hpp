// The groups of rules that drift() runs besides those about records.

#pragma once

#include <vector>

#include "drift/matching.hpp"
#include "drift/type_changes.hpp"

namespace abiparity {

/// What is being compared, on one ABI.
struct DriftContext {
  const Abi& abi;
  /// The two sides are one set of headers.
  bool only_flags_differ = false;
  /// They are two shared libraries' exports.
  bool is_compiled = false;
};

/// Every change between the units of two interfaces.
std::vector<Finding> header_changes(const Interface& before, const Interface& after,
                                    bool only_flags_differ);

/// Every change between two interfaces that both have a library, and in their headers.
std::vector<Finding> library_changes(const Interface& before, const Interface& after);

/// Names and headers that came, went, moved or were renamed.
std::vector<Finding> presence_changes(const Matching& matching, RecordChanges& records);

/// Values and ioctl numbers. One that changes with a record is listed under that record.
std::vector<Finding> constant_changes(const Interface& before, const Matching& matching,
                                      RecordChanges& records);

/// Typedefs, functions, variables, macros and virtual tables that both versions have.
std::vector<Finding> symbol_changes(const Matching& matching, RecordChanges& records,
                                    const TypeChanges& types, const DriftContext& context);

/// Exports that came, went or are bound otherwise. Adds those that stay to `symbols`.
std::vector<Finding> export_changes(const Library& before, const Library& after,
                                    Matches<const Symbol*>& symbols);

/// Raises the verdicts on what calls reach, lists those calls, and moves a finding about a record
/// of the system's to where the library uses it.
void judge_by_calls(std::vector<Finding>& findings, const Matching& matching,
                    const CallReach& reach, const NamedRecords& after);

/// Errors that `check` finds in the new headers only, for each 32/64 pair among their ABIs.
std::vector<Finding> new_mismatches(const std::vector<Interface>& before,
                                    const std::vector<Interface>& after);

}  // namespace abiparity
