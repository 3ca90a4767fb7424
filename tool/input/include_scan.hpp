// Tells what a file could include or name, on any branch of its conditions, without parsing it.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <llvm/ADT/StringSet.h>
#include <string>
#include <vector>

namespace abiparity {

struct IncludedName {
  std::string name;
  bool is_quoted = false;
};

struct IncludeScan {
  /// Those of #include and its kin, and of __has_include.
  std::vector<IncludedName> includes;
  /// False if there may be more, as where a macro makes a name.
  bool is_whole = true;
  /// Those of #define, if they were asked for.
  std::vector<std::string> macros;
};

/// `content` must end in a NUL.
IncludeScan scan_includes(llvm::StringRef content, bool with_macros = false);

/// Whether one of the identifiers stands anywhere in the text.
bool mentions(llvm::StringRef content, const llvm::StringSet<>& identifiers);

}  // namespace abiparity
