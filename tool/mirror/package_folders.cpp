#include "mirror/package_folders.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Regex.h>

#include "input/paths.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

std::vector<std::string> entries_of(const std::string& folder) {
  std::vector<std::string> entries;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator it(folder, error), end; it != end && !error;
       it.increment(error)) {
    entries.push_back(it->path());
  }
  return entries;
}

/// `dma_sys` lies in `dma-sys` or in `dma-sys-0.2.1`.
bool is_folder_of(StringRef folder, StringRef crate) {
  static const llvm::Regex version("-[0-9]+\\.[0-9]+\\..*$");
  std::string name = version.sub("", filename(folder));
  std::ranges::replace(name, '-', '_');
  return name == crate && llvm::sys::fs::exists(join_path(folder, "Cargo.toml"));
}

/// Empty unless there is just one, since another version's lines would mislead.
std::string only_folder_of(StringRef crate, llvm::ArrayRef<std::string> parents) {
  std::vector<std::string> found;
  for (const std::string& parent : parents) {
    llvm::copy_if(entries_of(parent), std::back_inserter(found),
                  [&](const std::string& it) { return is_folder_of(it, crate); });
  }
  return found.size() == 1 ? join_path(found.front(), "src") : "";
}

std::vector<std::string> cargo_registries() {
  const auto setting = llvm::sys::Process::GetEnv;
  const std::string home =
      setting("CARGO_HOME").value_or(join_path(setting("HOME").value_or("/"), ".cargo"));
  std::vector<std::string> registries = entries_of(join_path(home, "registry/src"));
  registries.emplace_back("/usr/share/cargo/registry");
  return registries;
}

}  // namespace

std::string go_package_folder(StringRef package, StringRef known_source) {
  const StringRef start = parent_path(known_source);
  if (package == "main" || filename(start).split('@').first == filename(package)) {
    return start.str();
  }
  for (StringRef root = start; !root.empty(); root = parent_path(root)) {
    for (StringRef rest = package; !rest.empty(); rest = rest.split('/').second) {
      for (const std::string& folder :
           {join_path(root, rest), join_path(root, "vendor/" + rest.str())}) {
        if (llvm::sys::fs::is_directory(folder)) return folder;
      }
    }
  }
  return start.str();
}

std::string rust_crate_folder(StringRef crate, StringRef known_source) {
  const StringRef start = parent_path(known_source);
  for (StringRef root = start; !root.empty(); root = parent_path(root)) {
    if (is_folder_of(root, crate)) return known_source.ends_with(".rs") ? start.str() : root.str();
    if (!llvm::sys::fs::exists(join_path(root, "Cargo.toml"))) continue;
    const std::string member =
        only_folder_of(crate, {root.str(), join_path(root, "crates"), join_path(root, "vendor"),
                               parent_path(root).str()});
    if (!member.empty()) return member;
  }
  // A program's own crate need not be called as its folder is.
  const auto manifest = llvm::MemoryBuffer::getFile(join_path(parent_path(start), "Cargo.toml"));
  std::string names = manifest ? (*manifest)->getBuffer().str() : "";
  std::ranges::replace(names, '-', '_');
  const bool is_own = StringRef(names).contains("name = \"" + crate.str() + "\"") ||
                      llvm::sys::path::stem(known_source) == crate;
  const std::string fetched = is_own ? "" : only_folder_of(crate, cargo_registries());
  return fetched.empty() ? start.str() : fetched;
}

}  // namespace abiparity
