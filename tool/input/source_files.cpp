#include "input/source_files.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <map>

namespace abiparity {

std::string real_path(llvm::StringRef path) {
  namespace fs = llvm::sys::fs;
  llvm::SmallString<256> result;
  if (fs::real_path(path, result)) {
    result = path;
    std::ignore = fs::make_absolute(result);
  }
  return result.str().str();
}

Expected<std::vector<FoundSource>> find_sources(const std::vector<std::string>& paths,
                                                llvm::ArrayRef<llvm::StringRef> extensions) {
  namespace fs = llvm::sys::fs;
  const auto is_source = [&](llvm::StringRef path) {
    return llvm::is_contained(extensions, llvm::sys::path::extension(path));
  };
  const std::string kinds = llvm::join(extensions, ", ");
  std::map<std::string, bool> found;
  for (const std::string& path : paths) {
    if (!fs::exists(path)) return fail("'{0}' does not exist", path);
    if (!fs::is_directory(path)) {
      if (!is_source(path) || !fs::is_regular_file(path)) {
        return fail("'{0}' is not a source file ({1}); headers are for 'check'", path, kinds);
      }
      found[real_path(path)] = true;
      continue;
    }
    bool has_any = false;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(real_path(path), error, /*follow_symlinks=*/false);
         !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
      if (llvm::sys::path::filename(entry->path()).starts_with(".")) {
        entry.no_push();
      } else if (is_source(entry->path())) {
        const bool is_link = entry->type() == fs::file_type::symlink_file;
        if (is_link ? !fs::is_regular_file(entry->path())
                    : entry->type() != fs::file_type::regular_file) {
          continue;
        }
        found.try_emplace(is_link ? real_path(entry->path()) : entry->path(), false);
        has_any = true;
      }
    }
    if (error) return fail("cannot read '{0}': {1}", path, error.message());
    if (!has_any) return fail("'{0}' holds no source files ({1})", path, kinds);
  }
  std::vector<FoundSource> sources;
  sources.reserve(found.size());
  for (const auto& [path, is_named] : found) sources.push_back({path, is_named});
  return sources;
}

}  // namespace abiparity
