// Holds a fix's edits in memory, and shows Clang the files as they would be with them.

#pragma once

#include <map>
#include <optional>

#include "lex/tokens.hpp"
#include "model/finding.hpp"
#include "model/side.hpp"

namespace abiparity {

/// One file and its pending edits, which are sorted and do not overlap.
struct PendingFile {
  std::shared_ptr<const SourceFile> original;
  std::vector<Splice> splices;

  std::string content() const;
};

/// Edits that are not written yet. All their offsets are those of the files on disk.
class PendingEdits {
 public:
  explicit PendingEdits(FileSystemPtr disk) : disk_(std::move(disk)) {}

  /// Adds all the edits, or none if one overlaps a different edit. Equal edits count once.
  bool add(const std::vector<Edit>& edits);

  /// The file on disk, given the file as read through files().
  std::shared_ptr<const SourceFile> original(const std::shared_ptr<const SourceFile>& read) const;
  /// Restates an edit of a file read through files(). Empty if it touches text that is new.
  std::optional<Edit> against_original(const std::shared_ptr<const SourceFile>& read,
                                       const Splice& splice) const;

  /// The disk as it would be after writing, by whichever link a file is reached.
  FileSystemPtr files() const;
  /// By real path.
  const std::map<std::string, PendingFile>& changed() const { return changed_; }
  std::string real_path(const SourceFile& source) const;

  /// In the order of their files and offsets. No two touch, so any order of applying them serves.
  std::vector<Edit> edits() const;
  std::size_t size() const;
  PendingEdits emptied() const { return PendingEdits(disk_); }

 private:
  FileSystemPtr disk_;
  std::map<std::string, PendingFile> changed_;
  mutable std::map<std::string, std::string> real_paths_;
};

/// Without its line and column, which only PendingEdits::edits() works out.
Edit edit_of(std::shared_ptr<const SourceFile> source, const Splice& splice);

/// Applies sorted splices to the part of `text` that starts at `base` in their file.
std::string apply_splices(std::string_view text, llvm::ArrayRef<Splice> splices,
                          std::size_t base = 0);

}  // namespace abiparity
