// Shows a git revision as a file system, so that `drift --git` needs no checkout.

#pragma once

#include <llvm/ADT/StringSet.h>

#include <optional>
#include <string>

#include "model/side.hpp"
#include "support/error.hpp"

namespace abiparity {

/// The repository around the working folder. Reading it changes neither work tree nor index.
///
/// What git ignores, such as a generated config.h, has no history. Every view finds it in the work
/// tree when it is asked for by name, and none lists it.
class GitRepository {
 public:
  static Expected<GitRepository> open();

  /// The id of a revision's tree, if the name is one of a revision.
  static std::optional<std::string> tree_of(const std::string& revision);
  static Expected<std::string> empty_tree();
  static Expected<std::string> merge_base(const std::string& one, const std::string& other);

  /// Treats a compile database, named by itself or by its folder, as ignored.
  void share_database(const std::string& path);
  /// False for a path that is ignored or lies outside the repository.
  bool has_history(const std::string& path) const;

  /// The absolute paths of the files that differ between a tree and the work tree.
  Expected<std::vector<std::string>> changed_since(const std::string& tree) const;

  /// The absolute paths of all that git ignores.
  Expected<std::vector<std::string>> ignored_files() const;
  /// Whether some #include in the work tree may name one of the files.
  static bool is_any_included(const std::vector<std::string>& files);

  /// In a sparse checkout, the files that are left out come from the index.
  Expected<FileSystemPtr> work_tree() const;
  /// The machine's files, with that tree in place of the work tree.
  FileSystemPtr files_at(const std::string& tree) const;

  /// These take a path without links.
  const std::string& top() const { return top_; }
  bool ignores(llvm::StringRef path) const { return ignored_.contains(path); }

 private:
  std::string top_;
  llvm::StringSet<> ignored_;
};

}  // namespace abiparity
