// A project's settings and claims, kept in .abiparity.yaml so that every run has them.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/claims.hpp"
#include "model/finding.hpp"
#include "support/error.hpp"

namespace abiparity {

/// Accepts findings. `subject`, `member` and `file` are globs, and an empty one matches anything.
struct Waiver {
  std::optional<RuleId> rule;
  std::string subject;
  std::string member;
  std::string file;
  /// The pairs (in `drift`, the ABIs) that it holds on; empty for all.
  std::vector<std::string> scopes;
  std::string reason;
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
  /// These reach one side only: on the left the user's.
  Both<std::vector<std::string>> side_flags;
  Both<std::string> side_compile_commands;
  std::vector<std::string> skip;
  std::vector<std::string> pairs;
  /// For `dump` and `drift`. Where the file names none, those of its pairs.
  std::vector<std::string> abis;
  bool strict = false;
  bool crossing = false;
  std::vector<std::string> records;
  std::string baseline;
  /// No level means that the rule is off.
  std::map<RuleId, std::optional<Level>> levels;
  std::vector<Waiver> waivers;
  std::vector<RoleClaim> roles;
  std::vector<NameClaim> names;
  std::vector<Twin> twins;
  std::vector<CompatChoice> compat;

  /// A path as the spec's author wrote it, made to work from the working folder.
  std::string resolve(const std::string& written) const;
};

Expected<Spec> read_spec(const std::string& path,
                         llvm::vfs::FileSystem& files = *llvm::vfs::getRealFileSystem());

/// The nearest .abiparity.yaml in the working folder or above it; empty if there is none.
std::string find_spec();

}  // namespace abiparity
