#include "input/history.hpp"

#include <llvm/ADT/StringExtras.h>
#include <sys/stat.h>

#include "input/git_process.hpp"
#include "input/paths.hpp"
#include "input/system_headers.hpp"

namespace abiparity {

History::History(GitRepository repository, const std::string& revision, std::string tree)
    : repository_(std::move(repository)),
      tree_(std::move(tree)),
      old_files_(repository_.files_at(tree_)) {
  const auto time = llvm::expectedToStdOptional(GitProcess::output_of(
      {"log", "-1", "--no-show-signature", "--format=%ct", "--end-of-options", revision, "--"}));
  if (time) llvm::to_integer(llvm::StringRef(*time).trim(), committed_, 10);
}

bool History::is_installed(const std::string& path) const {
  if (path.starts_with(resource_folder)) return true;
  const std::string absolute = absolute_path(*llvm::vfs::getRealFileSystem(), path);
  return (absolute.starts_with("/usr/") || absolute.starts_with("/lib/modules/")) &&
         !path_below(absolute, repository_.top());
}

bool History::knows(const std::string& path) const {
  if (is_installed(path) || repository_.has_history(path)) return true;
  // The time of the last change of any kind, which no program can set back.
  struct stat file{};
  struct stat link{};
  return stat(path.c_str(), &file) == 0 && lstat(path.c_str(), &link) == 0 &&
         std::max(file.st_ctime, link.st_ctime) < committed_;
}

bool History::is_unchanged(const std::string& path) const {
  const auto before = old_files_->getBufferForFile(path);
  const auto now = llvm::MemoryBuffer::getFile(path);
  return before && now && (*before)->getBuffer() == (*now)->getBuffer() && knows(path);
}

}  // namespace abiparity
