// Finds how a module outside the tree calls Kbuild: from its dkms.conf, or from the recipes of the
// makefile that wraps the call. Such a call often brings flags, and chooses what is built.

#pragma once

#include "input/makefile.hpp"

namespace abiparity {

/// `make -C KERNEL M=folder`.
struct KbuildCall {
  std::string folder;
  Variables environment;
  Variables command_line;
  /// Why the call may be another; empty if it cannot.
  std::string doubt;
  /// The folder whose build makes the call.
  std::string top;
};

struct ModuleSetting {
  std::string kernel_folder;
  std::string kernel_sources;
  std::string kernel_release;
  /// As `uname -m` gives it.
  std::string machine;
  /// The user's VAR=value, which wins over all others.
  Variables command_line;
  bool may_run = false;
  unsigned jobs = 1;
  /// dkms.conf's PATCH and PRE_BUILD are done.
  bool is_prepared = false;
};

struct ModuleBuild {
  /// None if the folder's files name none.
  std::vector<KbuildCall> calls;
  /// A step that may change the sources, and that was not taken. It is among the calls' doubts.
  std::string undone_step;
};

/// What building in this folder would do.
ModuleBuild find_module_build(const std::string& folder, const ModuleSetting& setting);

}  // namespace abiparity
