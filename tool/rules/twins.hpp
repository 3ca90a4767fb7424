#pragma once

#include <map>
#include <vector>

#include "model/finding.hpp"

namespace abiparity {

inline constexpr const char* twin_rules[] = {"twin-mismatch", "unmatched-twin"};

/// A spec's claim that one record has the layout of another.
struct Twin {
  /// The copy, and the ABI on which it is compiled: a name, "user" or "kernel".
  std::string record;
  std::string abi;
  /// The original and its ABI. With neither ABI, the two must be equal on each.
  std::string equals;
  std::string equals_abi;
  /// An installed header that declares the original, and is read for no other purpose.
  std::string system_header;
  /// The original's name for a member of the copy; "first..last" for a run of bit-fields.
  std::map<std::string, std::string> members;
  /// The copy follows a later version, which has more members at its end.
  bool may_be_longer = false;
  Location location;
};

/// `installed` holds the twins' system headers. Unless the run `covers_spec`, a twin whose records
/// or ABIs are not in it is passed over.
std::vector<Finding> check_twins(const std::vector<Twin>& twins,
                                 const std::vector<Interface>& interfaces,
                                 const std::vector<Interface>& installed,
                                 const std::vector<AbiPair>& pairs, bool covers_spec);

}  // namespace abiparity
