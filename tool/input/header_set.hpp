// Finds the headers of a side, and the folders that their includes are searched in. It does
// all that can be done before Clang starts.

#pragma once

#include <set>
#include <string>
#include <vector>

#include "model/interface.hpp"
#include "model/side.hpp"
#include "support/error.hpp"

namespace abiparity {

struct HeaderCommand {
  /// The flags that set it apart, for reports.
  std::string label;
  std::vector<std::string> flags;

  bool operator==(const HeaderCommand&) const = default;
};

struct Header {
  /// Its SourceFile::name.
  std::string name;
  /// Absolute.
  std::string path;
  /// From compile_commands.json: the flags of its main reading, and of the others.
  std::vector<std::string> flags;
  std::vector<HeaderCommand> other_commands;
  /// Some source of that database includes it.
  bool has_includer = false;
  /// It was made to include the others. See read/headers/umbrella.hpp.
  bool is_umbrella = false;
};

/// A folder that file names are relative to.
struct Root {
  enum class Kind : std::uint8_t {
    /// A folder that was named, or the folder of a header that was named.
    Folder,
    /// Holds linux/, and is searched before the system's headers.
    IncludeRoot,
    /// The ABI's installed headers, or the built-in ones.
    System,
  };
  /// Absolute.
  std::string path;
  Kind kind = Kind::Folder;
  /// Stands before the names of its files, where two folders would else give the same name.
  std::string prefix;
};

/// A side worked out: all that the parser needs to know.
struct HeaderSet {
  const Abi* abi = nullptr;
  /// Sorted by name.
  std::vector<Header> headers;
  std::vector<Unchecked> unchecked;
  /// In search order.
  std::vector<Root> roots;
  /// Searched before the System roots, for C++ alone.
  std::vector<std::string> cxx_folders;
  std::vector<std::string> flags;
  bool system = false;
  /// Whether there are more than the built-in ones.
  bool has_system_headers = false;
  /// The side's files with the built-in ones.
  FileSystemPtr files;
  /// Folders of another architecture, which must not stand in for this one's.
  std::vector<std::string> hidden;
  /// The folders of -isystem that hold no header that was asked for: someone else's.
  std::vector<std::string> vendor_folders;
  /// The folders that `flags` add to the search path, made absolute.
  std::vector<std::string> flag_folders;
  /// Searched last. See nearby_folders.hpp.
  std::vector<std::string> nearby_folders;
  /// The macros that the sources of a compile database define, or what they include.
  std::set<std::string> defined_by_sources;
  /// Whether Side::skip matches a name. Such a file is someone else's wherever it is included.
  std::function<bool(llvm::StringRef)> is_skipped;

  /// Each takes an absolute path. A file outside every root has a null root.
  const Root* root_of(llvm::StringRef file) const;
  std::string name_of(llvm::StringRef file) const;
  bool hides(llvm::StringRef file) const;
};

inline constexpr llvm::StringLiteral no_headers_reason = "the folder holds no headers";

/// Tells whether one of Side::skip matches a header's name. Fails on a malformed glob.
Expected<std::function<bool(llvm::StringRef)>> skip_filter(
    const std::vector<std::string>& patterns);

/// Fails on wrong usage. A path that is missing or holds no header is listed as unchecked.
Expected<HeaderSet> find_headers(const Side& side);

}  // namespace abiparity
