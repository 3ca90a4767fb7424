// `--since REV`: which headers and source files a change since a git revision can reach.

#pragma once

#include <set>

#include "input/history.hpp"
#include "input/source_files.hpp"
#include "program_audit/audit_programs.hpp"
#include "run/baselines.hpp"
#include "run/settings.hpp"

namespace abiparity {

/// It leaves out only what it can show to be unchanged. So everything is reached after a change to
/// the spec, the baseline, a compile database, or a file that may hold the flags of the run.
class Since {
 public:
  /// With an empty revision, everything is reached.
  static Expected<Since> open(const InputSettings& input, const Spec& spec,
                              const BaselineSettings& baseline);

  /// By name; nothing for all of them. If there are any, they hold all that the spec's roles and
  /// waivers can be about.
  Expected<std::optional<std::set<std::string>>> reached_headers(const std::vector<SidePtr>& sides,
                                                                 const Spec& spec) const;
  Error keep_reached(std::vector<ProgramSource>& sources) const;
  /// `tree` is the folder of the kernel's sources, and `build` that of its .config, if another.
  Error keep_reached(std::vector<FoundSource>& sources, llvm::StringRef tree,
                     llvm::StringRef build = "") const;

 private:
  bool may_have_new_flags(const std::set<std::string>& included) const;
  Expected<bool> is_kernel_build_known(llvm::StringRef tree, llvm::StringRef build) const;

  /// Empty if everything is reached.
  std::optional<History> history_;
  std::vector<std::string> changed_;
  std::vector<std::string> flag_folders_;
};

}  // namespace abiparity
