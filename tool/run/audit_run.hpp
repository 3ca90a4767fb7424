// The steps of `audit`: find the source files and their flags, audit them, and apply the project's
// policy.

#pragma once

#include "run/baselines.hpp"
#include "run/settings.hpp"

namespace abiparity {

struct AuditSettings {
  /// Its paths are source files, or folders of them.
  InputSettings input;
  BaselineSettings baseline;
  /// A kernel's build tree or headers package. Empty for programs.
  std::string kernel;
  /// Kbuild has called, and the flags are all that the compiler would get.
  bool is_checker = false;
  /// Kbuild is asked for each file's flags, in a dry run.
  bool asks_kbuild = false;
  /// VAR=value, for a module's makefiles.
  std::vector<std::string> make_variables;
  bool proposes_cures = true;
  /// Where to write the proven cures, as one diff.
  std::string patch_path;
  /// The folder for a program for each broken call.
  std::string probes_path;
  /// Where to write the shell commands with which Clang would parse the files.
  std::string commands_path;
  /// The call whose two runs are printed.
  std::string shown_call;
};

Expected<Report> run_audit(const AuditSettings& settings, const Spec& spec);

/// The part of that before any policy, for kernel code and for programs.
Expected<Report> run_kernel_audit(const AuditSettings& settings, const Spec& spec);
Expected<Report> run_program_audit(const AuditSettings& settings, const Spec& spec);

}  // namespace abiparity
