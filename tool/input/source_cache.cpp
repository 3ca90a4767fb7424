#include "input/source_cache.hpp"

#include "input/exported_text.hpp"
#include "input/paths.hpp"
#include "support/output_file.hpp"
#include "support/text_search.hpp"
#include "support/workers.hpp"

namespace abiparity {
namespace {

class CachedFile : public llvm::vfs::File {
 public:
  CachedFile(llvm::vfs::Status status, const SourceFile& source, bool is_exported)
      : status_(std::move(status)), source_(source), is_exported_(is_exported) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine&, int64_t, bool,
                                                               bool) override {
    if (is_exported_)
      return llvm::MemoryBuffer::getMemBufferCopy(exported_text(source_.content),
                                                  status_.getName());
    return llvm::MemoryBuffer::getMemBuffer(source_.content, status_.getName());
  }
  std::error_code close() override { return {}; }

 private:
  llvm::vfs::Status status_;
  const SourceFile& source_;
  bool is_exported_;
};

class RefusalCategory : public std::error_category {
 public:
  enum Refusal : std::uint8_t { TooLarge = 1, NotRegular };

  const char* name() const noexcept override { return "abiparity"; }
  std::string message(int refusal) const override {
    return refusal == TooLarge ? text("larger than the limit of {0} MiB", max_file_bytes >> 20)
                               : "not a regular file";
  }
};
const RefusalCategory refusals;

bool is_libc_name(llvm::StringRef name) {
  const auto [folder, rest] = name.split('/');
  return rest.empty() ||
         llvm::is_contained({"bits", "sys", "gnu", "net", "netinet", "arpa"}, folder);
}

}  // namespace

SourceCache::Entry& SourceCache::entry(llvm::StringRef path) {
  if (const auto known = entries_.find(path); known != entries_.end()) return known->second;
  Entry entry{absolute_path(getUnderlyingFS(), path), std::errc::no_such_file_or_directory};
  if (!set_.hides(entry.absolute)) entry.status = getUnderlyingFS().status(path);
  return entries_.try_emplace(path, std::move(entry)).first->second;
}

bool SourceCache::is_foreign(llvm::StringRef path, llvm::StringRef name) const {
  if (set_.is_skipped(name)) return true;
  const Root* root = set_.root_of(path);
  if (root && root->kind == Root::Kind::System) return !set_.system || is_libc_name(name);
  const auto holds_it = [&](llvm::StringRef folder) { return path_below(path, folder); };
  return llvm::any_of(set_.cxx_folders, holds_it) || llvm::any_of(set_.vendor_folders, holds_it);
}

llvm::ErrorOr<std::shared_ptr<const SourceFile>> SourceCache::source(llvm::StringRef path) {
  Entry& file = entry(path);
  if (file.source) return file.source;
  if (!file.status) return file.status.getError();
  if (file.status->isDirectory()) return std::errc::is_a_directory;
  if (!file.status->isRegularFile()) return std::error_code(RefusalCategory::NotRegular, refusals);
  if (file.status->getSize() > max_file_bytes) {
    return std::error_code(RefusalCategory::TooLarge, refusals);
  }
  if (Error error = refuse_output(file.status->getUniqueID(), path)) fail_work(std::move(error));
  // Volatile: read, not mapped, so that a file cut short meanwhile cannot crash the run.
  const auto buffer = getUnderlyingFS().getBufferForFile(path, -1, false, /*IsVolatile=*/true);
  if (!buffer) return buffer.getError();

  auto source = std::make_shared<SourceFile>();
  source->name = set_.name_of(file.absolute);
  source->path = display_path(getUnderlyingFS(), file.absolute);
  source->foreign = is_foreign(file.absolute, source->name);
  source->content = (*buffer)->getBuffer();
  return file.source = std::move(source);
}

llvm::ErrorOr<llvm::vfs::Status> SourceCache::status(const llvm::Twine& path) {
  return entry(path.str()).status;
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> SourceCache::openFileForRead(
    const llvm::Twine& path) {
  const std::string name = path.str();
  const auto file = source(name);
  if (!file) return file.getError();
  const auto status = llvm::vfs::Status::copyWithNewName(*entry(name).status, name);
  const bool is_exported =
      holds_text((*file)->content, "__KERNEL__") && is_read_as_exported(set_, entry(name).absolute);
  return std::make_unique<CachedFile>(
      llvm::vfs::Status::copyWithNewSize(status, (*file)->content.size()), **file, is_exported);
}

}  // namespace abiparity
