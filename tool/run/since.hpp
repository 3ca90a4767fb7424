// `--since REV`: which headers and source files a change since a git revision can reach.

#pragma once

#include <set>

#include "input/git_repository.hpp"
#include "input/source_files.hpp"
#include "policy/spec.hpp"
#include "program_audit/audit_programs.hpp"
#include "run/baselines.hpp"

namespace abiparity {

/// Where it cannot tell, everything is reached: for paths that git does not track, after a change
/// to the spec or the baseline, and when a baseline is to be written.
class Since {
 public:
  /// With an empty revision, everything is reached.
  static Expected<Since> open(const std::string& revision, const std::vector<std::string>& paths,
                              const Spec& spec, const BaselineSettings& baseline);

  /// By name; nothing for all of them.
  Expected<std::optional<std::set<std::string>>> reached_headers(const std::vector<SidePtr>& sides);
  Error keep_reached(std::vector<ProgramSource>& sources) const;
  /// `tree` is the folder of the kernel's sources.
  Error keep_reached(std::vector<FoundSource>& sources, llvm::StringRef tree) const;

 private:
  /// Empty if everything is reached.
  std::optional<GitRepository> repository_;
  std::string tree_;
};

}  // namespace abiparity
