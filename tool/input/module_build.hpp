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
};

struct ModuleSetting {
  std::string kernel_folder;
  std::string kernel_release;
  /// The user's VAR=value, which wins over all others.
  Variables command_line;
  bool may_run = false;
};

/// Those that building in this folder would make. None if it has no such files, or they name none.
std::vector<KbuildCall> find_kbuild_calls(const std::string& folder, const ModuleSetting& setting);

}  // namespace abiparity
