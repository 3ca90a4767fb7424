#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace abiparity {

using FileSystemPtr = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

/// Which headers to read, and how.
struct Request {
  /// Headers or folders, with {arch} and {abi} still in them.
  std::vector<std::string> paths;
  /// The paths are relative to each ABI's installed headers.
  bool system = false;
  /// Globs of header names (SourceFile::name) to leave out.
  std::vector<std::string> skip;
  std::vector<std::string> flags;
  /// A compile_commands.json, or its folder.
  std::string compile_commands;
  /// By ABI name.
  std::map<std::string, std::string> sysroots;
  /// Overlay it to read a git revision or an edit that is not written yet. Many threads read it.
  FileSystemPtr files = llvm::vfs::getRealFileSystem();
  /// 0: every core.
  unsigned jobs = 0;
  /// Share no parsing between headers. Slower, with the same results.
  bool isolated = false;
  std::function<void(std::size_t done, std::size_t total)> progress;
};

}  // namespace abiparity
