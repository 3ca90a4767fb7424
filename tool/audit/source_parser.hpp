// Runs Clang over one source file, and hands its syntax tree to the caller. Both kinds of audit
// use it. Call it in a worker process, since a stranger's code can crash Clang.

#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "input/system_headers.hpp"
#include "model/abi.hpp"
#include "support/error.hpp"

namespace clang {
class ASTContext;
class FunctionDecl;
}  // namespace clang

namespace abiparity {

/// The files of abi-specs/ appear in `resource_folder`, and Clang's own headers in its "clang".
struct SourceToParse {
  std::string path;
  const Abi* abi = nullptr;
  std::vector<std::string> flags;
  /// Contents that stand in for files on the disk, by absolute path.
  std::map<std::string, std::string> overlay;
  /// Whether a function's body is needed, given the file that holds it and its source text from
  /// the start of its declaration. Most of a parse goes into bodies. If null, all are parsed.
  std::function<bool(const clang::FunctionDecl&, llvm::StringRef file, llvm::StringRef source)>
      needs_body;
};

/// Fails with the file's first error, and then does not call `use`.
Error parse_source(const SourceToParse& source, llvm::function_ref<void(clang::ASTContext&)> use);

}  // namespace abiparity
