// Stands between Clang and the file system, so that the model and the parser see the same bytes.

#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <memory>

#include "input/header_set.hpp"
#include "model/location.hpp"

namespace abiparity {

inline constexpr std::uint64_t max_file_bytes = std::uint64_t{64} << 20;

/// The files of a header set as the parser sees them: each read once, named, and kept. It refuses
/// what is hidden, too large or not a regular file. It runs in a worker process.
class SourceCache : public llvm::vfs::ProxyFileSystem {
 public:
  explicit SourceCache(const HeaderSet& set) : ProxyFileSystem(set.files), set_(set) {}

  llvm::ErrorOr<std::shared_ptr<const SourceFile>> source(llvm::StringRef path);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
  bool exists(const llvm::Twine& path) override { return static_cast<bool>(status(path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;

 private:
  struct Entry {
    std::string absolute;
    llvm::ErrorOr<llvm::vfs::Status> status;
    std::shared_ptr<const SourceFile> source;
  };

  Entry& entry(llvm::StringRef path);
  bool is_foreign(llvm::StringRef path, llvm::StringRef name) const;

  const HeaderSet& set_;
  llvm::StringMap<Entry> entries_;
};

}  // namespace abiparity
