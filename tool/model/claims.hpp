// What a spec can claim about records, beyond what their headers say. policy/ reads the claims,
// and check/ and gen/ act on them. docs/specs.md has their syntax.

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/constant.hpp"

namespace abiparity {

/// The last two matter to `audit` alone: the kernel writes the member while the program runs, or
/// its value always fits a long.
enum class Role : std::uint8_t { Address, Counter, Bitmask, Live, Bounded };

inline const char* role_name(Role role) {
  constexpr const char* names[] = {"address", "counter", "bitmask", "live", "bounded"};
  return names[static_cast<int>(role)];
}

/// Says what members hold. `record` and each of `members` are globs.
struct RoleClaim {
  Role role = Role::Address;
  std::string record;
  std::vector<std::string> members;
  Location location;
};

/// Says what members or constants are, where their names would mislead. All are globs.
struct NameClaim {
  /// For members.
  std::string record;
  std::vector<std::pair<std::string, Purpose>> members;
  std::vector<std::pair<std::string, ConstantRole>> constants;
  Location location;
};

/// Tells `gen compat` what a header cannot: which member of a union is in use, or how long a
/// flexible array is.
struct CompatChoice {
  std::string record;
  /// A Field::path; empty for a record that is itself a union.
  std::string member;
  /// The union's member that is always in use; or a member whose value selects it from `cases`.
  std::string use;
  std::string tag;
  std::map<std::string, std::string> cases;
  /// The member that counts the array's elements, or "0".
  std::string count;
  Location location;
};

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

}  // namespace abiparity
