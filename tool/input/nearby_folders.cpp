#include "input/nearby_folders.hpp"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Path.h>

#include "input/include_scan.hpp"
#include "input/paths.hpp"
#include "input/source_cache.hpp"

namespace abiparity {

using llvm::StringRef;

std::string resolve_include(const HeaderSet& set, StringRef from, StringRef name, bool is_quoted) {
  llvm::SmallVector<StringRef, 16> folders;
  if (is_quoted) folders.push_back(llvm::sys::path::parent_path(from));
  llvm::append_range(folders, set.flag_folders);
  for (const auto kind : {Root::Kind::IncludeRoot, Root::Kind::System, Root::Kind::Folder}) {
    for (const Root& root : set.roots) {
      if (root.kind == kind) folders.push_back(root.path);
    }
  }
  llvm::append_range(folders, set.nearby_folders);
  llvm::append_range(folders, set.cxx_folders);
  for (const StringRef folder : folders) {
    const std::string path = absolute_path(*set.files, join_path(folder, name));
    if (set.files->exists(path) && !set.hides(path)) return path;
  }
  return "";
}

void find_nearby_folders(HeaderSet& set) {
  llvm::StringMap<std::vector<StringRef>> by_file_name;
  std::vector<const Header*> loose;
  for (const Header& header : set.headers) {
    const Root* root = set.root_of(header.path);
    if (!root || root->kind != Root::Kind::Folder) continue;
    loose.push_back(&header);
    by_file_name[llvm::sys::path::filename(header.path)].emplace_back(header.path);
  }
  if (loose.size() < 2) return;
  llvm::StringSet<> settled;
  for (const Header* header : loose) {
    const auto status = set.files->status(header->path);
    if (!status || !status->isRegularFile() || status->getSize() > max_file_bytes) continue;
    const auto file = set.files->getBufferForFile(header->path, -1, true, /*IsVolatile=*/true);
    if (!file) continue;
    for (const auto& [name, is_quoted] : scan_includes((*file)->getBuffer()).includes) {
      const auto namesakes = by_file_name.find(llvm::sys::path::filename(name));
      if (namesakes == by_file_name.end() || (!is_quoted && !settled.insert(name).second)) continue;
      std::vector<StringRef> folders;
      for (StringRef path : namesakes->second) {
        if (path != header->path && path.consume_back("/" + name)) folders.push_back(path);
      }
      // Between two that fit, only the user can choose.
      if (folders.size() == 1 && resolve_include(set, header->path, name, is_quoted).empty())
        set.nearby_folders.push_back(folders.front().str());
    }
  }
}

}  // namespace abiparity
