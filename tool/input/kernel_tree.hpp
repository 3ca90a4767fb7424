// Reads a Linux source tree as if its headers had been exported, without running make.

#pragma once

#include <string>
#include <vector>

#include "input/header_set.hpp"

namespace abiparity {

/// The Linux source tree that `target` is, or in whose include/uapi folders it lies; else empty.
std::string kernel_tree_of(llvm::vfs::FileSystem& files, llvm::StringRef target);

/// What `make headers_install` would export from a tree for one architecture.
struct KernelExport {
  std::string tree;
  std::vector<std::string> folders;
  /// Headers in those folders that the architecture does not export.
  std::vector<std::string> withheld;
};

/// Gives `set` the roots, flags and generated headers with which the tree's files read as exported
/// ones do. The files themselves stay as they are, so locations and fixes apply to them.
/// Fails if the tree lacks the architecture.
Expected<KernelExport> mount_kernel_tree(const std::string& tree,
                                         const std::vector<std::string>& system_folders,
                                         HeaderSet& set);

}  // namespace abiparity
