#include "fix/pending_edits.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>

namespace abiparity {
namespace {

namespace vfs = llvm::vfs;

class EditedFile : public vfs::File {
 public:
  EditedFile(vfs::Status status, llvm::StringRef content)
      : status_(std::move(status)), content_(content) {}

  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name, int64_t,
                                                               bool, bool) override {
    return llvm::MemoryBuffer::getMemBufferCopy(content_, name);
  }
  std::error_code close() override { return {}; }

 private:
  vfs::Status status_;
  llvm::StringRef content_;
};

/// Knows files by identity. An InMemoryFileSystem knows them by name, and would miss a symlink.
class EditedFileSystem : public vfs::ProxyFileSystem {
 public:
  EditedFileSystem(const FileSystemPtr& disk, const std::map<std::string, PendingFile>& changed)
      : ProxyFileSystem(disk) {
    for (const auto& [path, file] : changed) {
      if (const auto status = disk->status(path)) contents_[status->getUniqueID()] = file.content();
    }
  }

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    auto status = ProxyFileSystem::status(path);
    if (!status || !contents_.contains(status->getUniqueID())) return status;
    return vfs::Status::copyWithNewSize(*status, contents_.at(status->getUniqueID()).size());
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    const auto found = status(path);
    if (!found) return found.getError();
    const auto edited = contents_.find(found->getUniqueID());
    if (edited == contents_.end()) return ProxyFileSystem::openFileForRead(path);
    return std::make_unique<EditedFile>(*found, edited->second);
  }

 private:
  std::map<llvm::sys::fs::UniqueID, std::string> contents_;
};

bool overlap(const Splice& a, const Splice& b) { return a.offset < b.end() && b.offset < a.end(); }

bool is_earlier(const Splice& a, const Splice& b) {
  return std::pair(a.offset, a.length) < std::pair(b.offset, b.length);
}

/// The splices are sorted and apart, so only a neighbour can overlap.
bool collides(const std::vector<Splice>& splices, const Splice& splice) {
  const auto [first, last] = std::ranges::equal_range(splices, splice, is_earlier);
  return std::find(first, last, splice) == last &&
         ((last != splices.begin() && overlap(*(last - 1), splice)) ||
          (last != splices.end() && overlap(*last, splice)));
}

void insert_once(std::vector<Splice>& splices, const Splice& splice) {
  const auto [first, last] = std::ranges::equal_range(splices, splice, is_earlier);
  if (std::find(first, last, splice) == last) splices.insert(last, splice);
}

Splice splice_of(const Edit& edit) { return {edit.at.offset, edit.length, edit.replacement}; }

}  // namespace

std::string apply_splices(std::string_view text, llvm::ArrayRef<Splice> splices, std::size_t base) {
  std::string result;
  std::size_t done = 0;
  for (const Splice& splice : splices) {
    result.append(text.substr(done, splice.offset - base - done)).append(splice.text);
    done = splice.end() - base;
  }
  return result.append(text.substr(done));
}

std::string PendingFile::content() const { return apply_splices(original->content, splices); }

Edit edit_of(std::shared_ptr<const SourceFile> source, const Splice& splice) {
  return {.at = {.source = std::move(source), .offset = static_cast<std::uint32_t>(splice.offset)},
          .length = static_cast<std::uint32_t>(splice.length),
          .replacement = splice.text};
}

std::string PendingEdits::real_path(const SourceFile& source) const {
  const auto [known, is_new] = real_paths_.try_emplace(source.path, source.path);
  if (llvm::SmallString<256> path; is_new && !disk_->getRealPath(source.path, path))
    known->second = path.str();
  return known->second;
}

bool PendingEdits::add(const std::vector<Edit>& edits) {
  std::map<std::string, PendingFile> fresh;
  for (const Edit& edit : edits) {
    const std::string path = real_path(*edit.at.source);
    const Splice splice = splice_of(edit);
    const auto known = changed_.find(path);
    if (known != changed_.end() && collides(known->second.splices, splice)) return false;
    PendingFile& file = fresh.try_emplace(path, PendingFile{edit.at.source, {}}).first->second;
    if (collides(file.splices, splice)) return false;
    insert_once(file.splices, splice);
  }
  for (const auto& [path, file] : fresh) {
    PendingFile& all = changed_.try_emplace(path, PendingFile{file.original, {}}).first->second;
    for (const Splice& splice : file.splices) insert_once(all.splices, splice);
  }
  return true;
}

std::shared_ptr<const SourceFile> PendingEdits::original(
    const std::shared_ptr<const SourceFile>& read) const {
  const auto found = changed_.find(real_path(*read));
  return found == changed_.end() ? read : found->second.original;
}

std::optional<Edit> PendingEdits::against_original(const std::shared_ptr<const SourceFile>& read,
                                                   const Splice& splice) const {
  const auto found = changed_.find(real_path(*read));
  if (found == changed_.end()) return edit_of(read, splice);
  std::size_t added = 0;
  std::size_t removed = 0;
  for (const Splice& pending : found->second.splices) {
    const Splice written{pending.offset + added - removed, pending.text.size(), {}};
    if (overlap(written, splice)) return {};
    if (written.end() > splice.offset) break;
    added += pending.text.size();
    removed += pending.length;
  }
  return edit_of(found->second.original,
                 {splice.offset + removed - added, splice.length, splice.text});
}

std::vector<Edit> PendingEdits::edits() const {
  std::vector<Edit> edits;
  for (const auto& [path, file] : changed_) {
    std::vector<Splice> joined;
    for (const Splice& splice : file.splices) {
      if (joined.empty() || joined.back().end() != splice.offset) {
        joined.push_back(splice);
        continue;
      }
      joined.back().length += splice.length;
      joined.back().text += splice.text;
    }
    const llvm::StringRef content = file.original->content;
    Location last{.line = 1};
    for (const Splice& splice : joined) {
      Location& at = edits.emplace_back(edit_of(file.original, splice)).at;
      at.line = last.line + content.slice(last.offset, at.offset).count('\n');
      at.column = at.offset - content.rfind('\n', at.offset);
      last = at;
    }
  }
  return edits;
}

std::size_t PendingEdits::size() const {
  std::size_t count = 0;
  for (const auto& [path, file] : changed_) count += file.splices.size();
  return count;
}

FileSystemPtr PendingEdits::files() const {
  return llvm::makeIntrusiveRefCnt<EditedFileSystem>(disk_, changed_);
}

}  // namespace abiparity
