// Where the sources of a Go package or a Rust crate lie. One that has only types leaves no file
// name in the debug information, so it is sought from `known_source`: a file of the package if one
// is known, else of the program, else the program itself.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace abiparity {

/// Below the module of `main`, or beside it in GOPATH.
std::string go_package_folder(llvm::StringRef package, llvm::StringRef known_source);

/// In the workspace, among the vendored crates, or in a registry that has one version of it.
std::string rust_crate_folder(llvm::StringRef crate, llvm::StringRef known_source);

}  // namespace abiparity
