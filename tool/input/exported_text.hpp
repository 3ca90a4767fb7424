// `make headers_install` settles the conditions that an undefined __KERNEL__ decides. Their other
// branches need the kernel's internal headers, and mean nothing without them.

#pragma once

#include <string>

#include "input/header_set.hpp"

namespace abiparity {

/// Whether the file is of a Linux source tree, and no flag asks for its __KERNEL__ branches.
bool is_read_as_exported(const HeaderSet& set, llvm::StringRef absolute_path);

/// With each such condition as `#if 0` or `#if 1`. All else keeps its offset.
std::string exported_text(llvm::StringRef content);

}  // namespace abiparity
