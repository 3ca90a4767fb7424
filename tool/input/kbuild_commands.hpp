// Kbuild's own word on how a file is compiled: the record that a build left, or a dry run.

#pragma once

#include "input/module_build.hpp"

namespace abiparity {

/// The flags of each source file that matter, by its real path.
using KbuildCommands = llvm::StringMap<Flags>;

/// From a .cmd file, if it is there. `kernel` is the build folder.
void add_recorded_command(const std::string& record, const std::string& kernel,
                          KbuildCommands& commands);

/// Runs `make -n`, and with it every $(shell) of the module's makefiles. A variable whose value is
/// not known is left out, and becomes the call's doubt.
Expected<KbuildCommands> ask_kbuild(KbuildCall& call, const std::string& kernel);

}  // namespace abiparity
