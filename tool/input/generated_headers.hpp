// Makes in memory the headers that only a full build of Linux generates, as far as files with
// handlers need them. A prepared tree lacks them, and the audit writes nothing into a tree.

#pragma once

#include <map>

#include "input/kernel_build.hpp"

namespace abiparity {

/// Those that the source may include and the build folder lacks, by absolute path.
std::map<std::string, std::string> generated_headers(const KernelBuild& build,
                                                     llvm::StringRef source);

}  // namespace abiparity
