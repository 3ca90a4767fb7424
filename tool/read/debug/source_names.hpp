// Debug information holds the paths of the machine that compiled it. This gives each file the name
// that it would have if its header were read, and tells the user's files from a library's.
// It opens no file: mirror/source_finder.hpp does that for the few that findings quote.

#pragma once

#include <llvm/ADT/StringMap.h>

#include <memory>
#include <string>

#include "model/record.hpp"

namespace abiparity {

/// The Go package or Rust crate in a qualified name: "golang.org/x/sys/unix", "libc".
llvm::StringRef package_in(llvm::StringRef qualified_name, WrittenIn language);

class SourceNames {
 public:
  using FilePtr = std::shared_ptr<const SourceFile>;

  /// `binary` stands for the source of declarations that name none.
  explicit SourceNames(FilePtr binary) : binary_(std::move(binary)) {}

  /// Files below the folder in which the present unit was compiled are named from there.
  void set_build_folder(llvm::StringRef folder) { build_folder_ = folder; }
  FilePtr file_at(llvm::StringRef path);

  /// Go and Rust give a type no file. It is placed in its package, whose path is that of a source
  /// file in it; for a Go package without code, that of one in `main`.
  void add_package(llvm::StringRef package, llvm::StringRef source_path);
  FilePtr package_of(llvm::StringRef qualified_name, WrittenIn language);

 private:
  FilePtr binary_;
  std::string build_folder_;
  llvm::StringMap<FilePtr> files_;
  llvm::StringMap<FilePtr> packages_;
  llvm::StringMap<std::string> package_sources_;
};

}  // namespace abiparity
