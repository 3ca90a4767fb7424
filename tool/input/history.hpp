// Tells which files can be shown to be as they were at a git revision, for `--since`.

#pragma once

#include "input/git_repository.hpp"

namespace abiparity {

class History {
 public:
  History(GitRepository repository, const std::string& revision, std::string tree);

  const GitRepository& repository() const { return repository_; }
  const std::string& tree() const { return tree_; }
  /// The machine's files, with the revision in place of the work tree.
  const FileSystemPtr& old_files() const { return old_files_; }

  /// Whether old_files() has the path as it was. That is so of what git tracks, of installed files,
  /// and of any other that was last touched before the revision was committed.
  bool knows(const std::string& path) const;
  /// Whether it is known, and the same now.
  bool is_unchanged(const std::string& path) const;
  /// Below /usr, or built in.
  bool is_installed(const std::string& path) const;

 private:
  GitRepository repository_;
  std::string tree_;
  FileSystemPtr old_files_;
  /// In seconds since 1970. Zero for a revision that is no commit.
  std::int64_t committed_ = 0;
};

}  // namespace abiparity
