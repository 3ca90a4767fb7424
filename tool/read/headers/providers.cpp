#include "read/headers/providers.hpp"

#include <llvm/Support/Path.h>

#include "input/paths.hpp"

namespace abiparity {

namespace path = llvm::sys::path;

std::vector<std::string> provider_folders(const HeaderSet& set, const Header& user) {
  const Root* root = set.root_of(user.path);
  if (!root || root->kind == Root::Kind::Folder) return {};
  std::vector<std::string> folders{path::parent_path(user.path).str()};
  for (const char* below : {"asm", "asm-generic", "linux"}) {
    // An architecture's part may lie in a root of its own.
    for (const Root& other : set.roots) {
      const std::string folder = join_path(other.path, below);
      if (other.kind != root->kind || !is_folder(*set.files, folder) || set.hides(folder + "/x"))
        continue;
      if (!llvm::is_contained(folders, folder)) folders.push_back(folder);
      break;
    }
  }
  return folders;
}

const Providers::Paths& Providers::headers_in(const std::string& folder) {
  const auto [entry, is_new] = folders_.try_emplace(folder);
  Paths& paths = entry->second;
  if (!is_new) return paths;
  if (folder.empty()) {
    for (const Header& header : set_.headers) paths.push_back(header.path);
    return paths;
  }
  std::error_code error;
  for (auto file = set_.files->dir_begin(folder, error);
       !error && file != llvm::vfs::directory_iterator(); file.increment(error)) {
    if (is_header_name(file->path())) paths.push_back(file->path().str());
  }
  return paths;
}

const Providers::Paths& Providers::definers(const std::string& folder, llvm::StringRef name) {
  const auto [entry, is_new] = definers_.try_emplace({folder, name.str()});
  if (!is_new) return entry->second;
  for (const std::string& file : headers_in(folder)) {
    const auto source = sources_.source(file);
    if (source && outlines_.defines(**source, name)) entry->second.push_back(file);
  }
  return entry->second;
}

std::string Providers::find(const Header& user, llvm::StringRef name) {
  std::vector<std::string> folders = provider_folders(set_, user);
  if (folders.empty()) folders.emplace_back();
  for (const std::string& folder : folders) {
    Paths found = definers(folder, bare_name(name));
    std::erase(found, user.path);
    if (found.empty()) continue;
    if (found.size() > 1) return "";
    // The architecture's header of that name includes the generic one, or overrules it.
    for (const std::string& own : folders) {
      const std::string namesake = join_path(own, path::filename(found.front()));
      if (path::filename(folder) == "asm-generic" && path::filename(own) == "asm" &&
          sources_.exists(namesake))
        return namesake;
    }
    return found.front();
  }
  return "";
}

}  // namespace abiparity
