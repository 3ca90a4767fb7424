// Finds an ABI's own C library and kernel headers on this machine.

#pragma once

#include <string>
#include <vector>

#include "model/side.hpp"
#include "support/error.hpp"

namespace abiparity {

/// Where the embedded files appear.
inline constexpr llvm::StringLiteral resource_folder = "/<built-in>";

struct SystemHeaders {
  /// Empty when only the built-in headers serve.
  std::vector<std::string> folders;
  std::vector<std::string> cxx_folders;
};

/// The request's sysroot, else Debian's cross packages, else a native or multiarch install.
Expected<SystemHeaders> find_system_headers(const HeaderFiles& request, const Abi& abi);

/// "install PACKAGE or give --sysroot ABI=DIR". The package may be empty.
std::string how_to_get_headers(const Abi& abi, const std::string& package);

/// The kernel ARCH whose asm/ lies in `folder`; empty if there is none, or it is not known.
std::string architecture_of(llvm::vfs::FileSystem& files, llvm::StringRef folder);

/// "6.1.4" from linux/version.h; empty if there is none.
std::string kernel_version(llvm::vfs::FileSystem& files, const SystemHeaders& headers);

/// `files` with the embedded files laid over it.
FileSystemPtr with_resources(const FileSystemPtr& files);

}  // namespace abiparity
