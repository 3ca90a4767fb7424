#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "rules/twins.hpp"
#include "support/error.hpp"

namespace abiparity {

/// Accepts findings. `subject`, `member` and `file` are globs, and an empty one matches anything.
struct Waiver {
  std::string rule;
  std::string subject;
  std::string member;
  std::string file;
  /// The pairs (in `drift`, the ABIs) that it holds on; empty for all.
  std::vector<std::string> scopes;
  std::string reason;
  Location location;
};

enum class Role : std::uint8_t { Address, Counter, Bitmask };

const char* role_name(Role role);

/// Says what members hold. `record` and each of `members` are globs.
struct RoleClaim {
  Role role = Role::Address;
  std::string record;
  std::vector<std::string> members;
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

/// A spec file, which docs/specs.md describes. Paths in it are made to work from the working
/// folder. A default Spec stands for "no spec" and changes nothing.
struct Spec {
  /// Empty where there is no spec.
  std::string path;
  std::vector<std::string> headers;
  bool system = false;
  std::vector<std::string> flags;
  std::string compile_commands;
  std::vector<std::string> skip;
  std::vector<std::string> pairs;
  /// For `dump` and `drift`. Where the file names none, those of its pairs.
  std::vector<std::string> abis;
  bool strict = false;
  std::string baseline;
  /// By rule id. No level means that the rule is off.
  std::map<std::string, std::optional<Level>> levels;
  std::vector<Waiver> waivers;
  std::vector<RoleClaim> roles;
  std::vector<Twin> twins;
  std::vector<CompatChoice> compat;

  /// A path as the spec's author wrote it, made to work from the working folder.
  std::string resolve(const std::string& written) const;
};

Expected<Spec> read_spec(const std::string& path);

/// The nearest .abiparity.yaml in the working folder or above it; empty if there is none.
std::string find_spec();

}  // namespace abiparity
