// Runs Clang over one source file, and hands its syntax tree to the caller. Both kinds of audit
// use it. Call it in a worker process, since a stranger's code can crash Clang.

#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <functional>
#include <map>
#include <optional>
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

/// When a function's body is parsed.
enum class Body : std::uint8_t {
  Always,
  /// Once parsed code refers to it. If it no longer compiles at the end of the file, as when a
  /// macro of its own is gone, or if a macro made it, it stays without a body.
  IfUsed,
  Never,
};

/// The files of abi-specs/ appear in `resource_folder`, and Clang's own headers in its "clang".
struct SourceToParse {
  std::string path;
  const Abi* abi = nullptr;
  /// With -fgnuc-version, the user's own files take the branches of that GCC, and else Clang's.
  std::vector<std::string> flags;
  /// Contents that stand in for files on the disk, by absolute path.
  std::map<std::string, std::string> overlay;
  /// For a function and the file that holds it. Most of a parse goes into bodies. If null, all
  /// are parsed.
  std::function<Body(const clang::FunctionDecl&, llvm::StringRef file)> choose_body;
  /// It can answer IfUsed. The source is then included, and is not the main file.
  bool has_late_bodies = false;
  /// Besides the system's headers, these are not the user's own.
  std::function<bool(llvm::StringRef file)> is_library_header;
  /// What macros stand for in the user's own files alone: a number, or nothing.
  std::map<std::string, std::optional<unsigned>> own_macros;
  /// Called, in a parse for GCC, if one of the user's files names a compiler's macros.
  std::function<void()> on_compiler_test;
};

/// Fails with the file's first error, and then does not call `use`.
Error parse_source(const SourceToParse& source, llvm::function_ref<void(clang::ASTContext&)> use);

}  // namespace abiparity
