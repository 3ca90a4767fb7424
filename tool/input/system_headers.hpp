#pragma once

#include <string>
#include <vector>

#include "input/request.hpp"
#include "model/abi.hpp"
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
Expected<SystemHeaders> find_system_headers(const Request& request, const Abi& abi);

/// The kernel ARCH whose asm/ lies in `folder`; empty if there is none, or it is not known.
std::string architecture_of(llvm::vfs::FileSystem& files, llvm::StringRef folder);

/// "6.1.4" from linux/version.h; empty if there is none.
std::string kernel_version(llvm::vfs::FileSystem& files, const SystemHeaders& headers);

/// `files` with the embedded files laid over it.
FileSystemPtr with_resources(const FileSystemPtr& files);

}  // namespace abiparity
