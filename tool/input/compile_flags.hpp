// Reads compiler flags as Clang's driver does, whichever of a flag's spellings they use.

#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <optional>
#include <string>
#include <vector>

#include "model/reading.hpp"
#include "support/error.hpp"

namespace abiparity {

using Flags = std::vector<std::string>;

/// Splits at spaces outside quotes, as a shell would.
Flags split_flags(llvm::StringRef line);

/// Refuses flags that would choose another ABI behind the pair's back.
Error check_flags(const Flags& flags);

/// The folders of -I, -isystem, -iquote and -idirafter.
std::vector<std::string> include_folders(const Flags& flags);

/// Those of -isystem alone.
std::vector<std::string> system_folders(const Flags& flags);

/// The files of -include and -imacros.
std::vector<std::string> forced_includes(const Flags& flags);

/// A -D, or a -U, which has no value.
struct MacroFlag {
  std::string name;
  std::string value;
};
std::vector<MacroFlag> macro_flags(const Flags& flags);

/// Whether the flags leave no room for choices of that kind and name.
bool decides(const Flags& flags, Choice::Kind kind, llvm::StringRef name);

/// Whether the last -x names C++; nothing if there is none.
std::optional<bool> names_cxx(const Flags& flags);

/// The flags of a compiler's command line that bear on what a header means. Response files are
/// read, and paths are made absolute; `folder` is where the command ran.
Expected<Flags> flags_that_matter(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder,
                                  llvm::vfs::FileSystem& files);

}  // namespace abiparity
