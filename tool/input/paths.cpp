#include "input/paths.hpp"

#include <llvm/Support/Path.h>

namespace abiparity {

std::string join_path(llvm::StringRef folder, llvm::StringRef name) {
  llvm::SmallString<256> path(folder);
  llvm::sys::path::append(path, name);
  return path.str().str();
}

std::string absolute_path(llvm::vfs::FileSystem& files, llvm::StringRef path) {
  llvm::SmallString<256> result(path);
  if (files.makeAbsolute(result)) return path.str();
  llvm::sys::path::remove_dots(result, /*remove_dot_dot=*/true);
  return result.str().str();
}

std::string display_path(llvm::vfs::FileSystem& files, llvm::StringRef path) {
  const auto here = files.getCurrentWorkingDirectory();
  return (here && *here != "/" ? path_below(path, *here).value_or(path) : path).str();
}

std::optional<llvm::StringRef> path_below(llvm::StringRef path, llvm::StringRef folder) {
  if (path.consume_front(folder.rtrim('/')) && path.consume_front("/")) return path;
  return std::nullopt;
}

bool is_folder(llvm::vfs::FileSystem& files, llvm::StringRef path) {
  const auto status = files.status(path);
  return status && status->isDirectory();
}

bool is_header_name(llvm::StringRef path) {
  return path.ends_with_insensitive(".h") || is_cxx_header_name(path);
}

bool is_cxx_header_name(llvm::StringRef path) {
  return llvm::is_contained({".hpp", ".hh", ".hxx", ".h++"},
                            llvm::sys::path::extension(path).lower());
}

}  // namespace abiparity
