// A configured Linux build tree, or a distribution's headers package. It says which source files
// its configuration builds and with which flags, from the makefiles alone, so nothing is built.

#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <deque>
#include <string>
#include <vector>

#include "support/error.hpp"

namespace abiparity {

/// All paths are absolute.
class KernelBuild {
 public:
  static Expected<KernelBuild> open(const std::string& folder);

  /// Where the generated headers are, and where the rest is. They can be one folder.
  const std::string& build_folder() const { return build_folder_; }
  const std::string& source_folder() const { return source_folder_; }
  /// The kernel's ARCH: "x86" or "arm64".
  const std::string& arch() const { return arch_; }
  /// False for a headers package.
  bool has_sources() const { return has_sources_; }
  bool is_set(llvm::StringRef option) const { return variables_.contains(option); }
  bool holds(llvm::StringRef path) const;

  /// The 32-bit ABIs that this configuration runs, as "USER:KERNEL".
  std::vector<std::string> configured_pairs() const;

  /// False only for a file of the tree that the configuration leaves out.
  bool builds(const std::string& file);
  std::vector<std::string> flags_for(const std::string& file);
  /// The sources that the same makefile lists, itself included.
  std::vector<std::string> files_beside(const std::string& file);
  /// Every source of the tree that is built.
  std::vector<std::string> all_files();

 private:
  /// One makefile.
  struct Folder {
    std::string path;
    std::vector<std::string> inherited_flags;
    bool is_read = false;
    std::vector<std::string> files;
  };
  struct Object {
    const Folder* folder = nullptr;
    std::string module;
    bool is_module = false;
    std::vector<std::string> flags;
  };

  void add_folder(const std::string& path, std::vector<std::string> flags);
  void read_folder(Folder& folder);
  /// Reads the known makefiles that pass the test, and those that they name in turn.
  void read_folders(llvm::function_ref<bool(const Folder&)> is_wanted);
  const Object* object_of(const std::string& file);

  std::string build_folder_;
  std::string source_folder_;
  std::string arch_;
  bool has_sources_ = false;
  /// Those that only some versions of Linux use.
  std::vector<std::string> dialect_flags_;
  /// The configuration, and what Kbuild sets for every makefile.
  llvm::StringMap<std::string> variables_;
  std::deque<Folder> folders_;
  llvm::StringSet<> known_folders_;
  llvm::StringMap<Object> objects_;
};

}  // namespace abiparity
