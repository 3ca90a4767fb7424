// Finds the line on which a program declares a record or a member, so that a finding can quote it
// and a comment there can waive it. C and C++ compilers record that line. Go and Rust record none
// for types, so their sources are searched, starting from where the package's code lies.

#pragma once

#include <llvm/ADT/StringMap.h>

#include <map>
#include <optional>

#include "mirror/rust_repr.hpp"
#include "model/abi.hpp"
#include "model/layout.hpp"

namespace abiparity {

class SourceFinder {
 public:
  /// The ABI chooses among Go's files for each architecture.
  explicit SourceFinder(const Abi& abi) : abi_(abi) {}

  /// Where the source is not at hand, these give what the debug information says.
  Location of(const Record& record);
  Location of(const Record& record, const Field& field);

  /// Unknown also for a record that is not Rust's, or whose source is not found.
  RustRepr repr_of(const Record& record);

 private:
  using FilePtr = std::shared_ptr<const SourceFile>;

  /// Null if it cannot be read.
  FilePtr load(const std::string& path, const SourceFile* known = nullptr);
  Location with_content(const Location& recorded, llvm::StringRef name);
  const std::vector<std::string>& sources_of_package(const Record& record);
  std::optional<Location> search(const Record& record);

  const Abi& abi_;
  llvm::StringMap<FilePtr> files_;
  llvm::StringMap<std::vector<std::string>> packages_;
  std::map<const Record*, Location> records_;
};

}  // namespace abiparity
