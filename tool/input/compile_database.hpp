// A project's compile_commands.json, from which -p takes each file's flags.

#pragma once

#include <map>

#include "input/compile_flags.hpp"
#include "model/side.hpp"

namespace abiparity {

class CompileDatabase {
 public:
  struct Command {
    /// Absolute.
    std::string file;
    std::string folder;
    /// Without the compiler's name.
    Flags arguments;
    bool is_cxx = false;
  };

  /// `path` is the file or its folder.
  static Expected<CompileDatabase> read(FileSystemPtr files, std::string path);

  const std::vector<Command>& commands() const { return commands_; }

  /// Those that bear on what a header means.
  Expected<Flags> flags_of(const Command& command);
  /// The distinct flags of each command for a file, given by its absolute path. A file that has no
  /// command takes that of the source of the same name, else of the nearest one.
  Expected<std::vector<Flags>> all_flags_for(llvm::StringRef file);
  /// The first of those.
  Expected<Flags> flags_for(llvm::StringRef file);

 private:
  FileSystemPtr files_;
  std::vector<Command> commands_;
  std::map<const Command*, Flags> known_flags_;
};

}  // namespace abiparity
