#include "input/remembered_disk.hpp"

#include <fcntl.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Errno.h>
#include <unistd.h>

namespace abiparity {
namespace {

namespace vfs = llvm::vfs;

/// LLVM's own also looks up its real path, and blocks signals in order to close.
class OpenFile : public vfs::File {
 public:
  OpenFile(int descriptor, vfs::Status status)
      : descriptor_(descriptor), status_(std::move(status)) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() override { ::close(descriptor_); }

  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name, int64_t,
                                                               bool needs_nul,
                                                               bool is_volatile) override {
    return llvm::MemoryBuffer::getOpenFile(descriptor_, name, status_.getSize(), needs_nul,
                                           is_volatile);
  }
  std::error_code close() override { return {}; }

 private:
  int descriptor_;
  vfs::Status status_;
};

class RememberedDisk : public vfs::ProxyFileSystem {
 public:
  RememberedDisk() : ProxyFileSystem(vfs::getRealFileSystem()) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    llvm::SmallString<256> storage;
    const llvm::StringRef name = path.toStringRef(storage);
    if (const auto known = statuses_.find(name); known != statuses_.end()) return known->second;
    return statuses_.try_emplace(name, ProxyFileSystem::status(name)).first->second;
  }

  bool exists(const llvm::Twine& path) override { return static_cast<bool>(status(path)); }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    const auto known = status(path);
    if (!known) return known.getError();
    if (!known->isRegularFile()) return ProxyFileSystem::openFileForRead(path);
    const int descriptor = open(path.str().c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return llvm::errnoAsErrorCode();
    return std::make_unique<OpenFile>(descriptor, *known);
  }

 private:
  llvm::StringMap<llvm::ErrorOr<vfs::Status>> statuses_;
};

}  // namespace

FileSystemPtr remembered_disk() { return llvm::makeIntrusiveRefCnt<RememberedDisk>(); }

}  // namespace abiparity
