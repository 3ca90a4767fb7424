#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <string>
#include <vector>

#include "support/error.hpp"

namespace abiparity {

/// Refuses flags that would choose another ABI behind the pair's back.
Error check_flags(const std::vector<std::string>& flags);

/// The folders of -I, -isystem, -iquote and -idirafter.
std::vector<std::string> include_folders(const std::vector<std::string>& flags);

/// Those of -isystem alone.
std::vector<std::string> system_folders(const std::vector<std::string>& flags);

/// The flags of a compile_commands.json that bear on what a header means.
class CompileCommands {
 public:
  static Expected<CompileCommands> read(llvm::vfs::FileSystem& files, std::string path);

  /// Headers have no entries, so this takes the source of the same name, else the nearest one.
  std::vector<std::string> flags_for(llvm::StringRef header) const;

 private:
  struct Entry {
    std::string file;
    std::vector<std::string> flags;
  };
  std::vector<Entry> entries_;
};

}  // namespace abiparity
