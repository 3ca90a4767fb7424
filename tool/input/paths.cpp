#include "input/paths.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace abiparity {

std::string join_path(llvm::StringRef folder, llvm::StringRef name) {
  llvm::SmallString<256> path(folder);
  llvm::sys::path::append(path, name);
  return path.str().str();
}

std::string path_from(llvm::StringRef folder, llvm::StringRef name) {
  llvm::SmallString<256> joined(name.starts_with("/") ? "" : folder);
  llvm::sys::path::append(joined, name);
  llvm::sys::path::remove_dots(joined, /*remove_dot_dot=*/true);
  return joined.str().str();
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

bool may_be_a_folder(llvm::StringRef path, std::error_code error) {
  if (error == std::errc::too_many_symbolic_link_levels) return false;
  // "libfoo-1.2" has a dot too, where "libfoo.so.1" is a file.
  const llvm::StringRef ending = llvm::sys::path::filename(path).split('.').second;
  return ending.empty() || llvm::isDigit(ending.front());
}

bool is_hidden(llvm::StringRef path) { return llvm::sys::path::filename(path).starts_with("."); }

bool is_a_tools_folder(llvm::vfs::FileSystem& files, llvm::StringRef folder) {
  return llvm::is_contained({".git", ".hg", ".svn", ".bzr", ".jj", ".repo", ".pc", ".cache",
                             ".ccls-cache", ".history"},
                            llvm::sys::path::filename(folder)) ||
         files.exists(join_path(folder, "CACHEDIR.TAG")) ||
         files.exists(join_path(folder, "pyvenv.cfg"));
}

bool is_header_name(llvm::StringRef path) {
  return path.ends_with_insensitive(".h") || is_cxx_header_name(path);
}

bool is_cxx_header_name(llvm::StringRef path) {
  return llvm::is_contained({".hpp", ".hh", ".hxx", ".h++"},
                            llvm::sys::path::extension(path).lower());
}

}  // namespace abiparity
