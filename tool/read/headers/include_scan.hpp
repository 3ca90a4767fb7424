// Tells what a file could include or name, on any branch of its conditions, without parsing it.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <llvm/ADT/StringSet.h>
#include <optional>
#include <string>
#include <vector>

namespace abiparity {

struct IncludedName {
  std::string name;
  bool is_quoted = false;
};

/// Those of #include and its kin, and of __has_include. Nothing, if a macro makes one of the names.
/// `content` must end in a NUL.
std::optional<std::vector<IncludedName>> scan_includes(llvm::StringRef content);

/// Whether one of the identifiers stands anywhere in the text.
bool mentions(llvm::StringRef content, const llvm::StringSet<>& identifiers);

}  // namespace abiparity
