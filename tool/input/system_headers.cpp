#include "input/system_headers.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "abi/catalog.hpp"
#include "abi/resources.hpp"
#include "input/paths.hpp"

namespace abiparity {
namespace {

/// The word after `lead` in a file.
std::string word_after(llvm::vfs::FileSystem& files, const std::string& path,
                       llvm::StringRef lead) {
  const auto file = files.getBufferForFile(path);
  if (!file) return "";
  return llvm::getToken((*file)->getBuffer().split(lead).second).first.str();
}

/// The newest libstdc++ in `include` that has its configuration for this ABI.
std::vector<std::string> find_cxx_folders(llvm::vfs::FileSystem& files, const std::string& include,
                                          const Abi& abi) {
  std::vector<std::string> best;
  unsigned best_version = 0;
  std::error_code error;
  for (auto entry = files.dir_begin(include + "/c++", error);
       !error && entry != llvm::vfs::directory_iterator(); entry.increment(error)) {
    const llvm::StringRef name = llvm::sys::path::filename(entry->path());
    unsigned version = 0;
    if (name.split('.').first.getAsInteger(10, version) || version <= best_version) continue;
    for (const std::string& folder : {join_path(entry->path(), abi.cxx_triple),
                                      text("{0}/{1}/c++/{2}", include, abi.multiarch, name)}) {
      const std::string configuration = join_path(folder, abi.multilib);
      if (!files.exists(join_path(configuration, "bits/c++config.h"))) continue;
      best = {entry->path().str(), configuration};
      best_version = version;
    }
  }
  return best;
}

SystemHeaders headers_in(llvm::vfs::FileSystem& files, const std::string& include, const Abi& abi) {
  SystemHeaders headers{{include}, find_cxx_folders(files, include, abi)};
  if (const std::string own = join_path(include, abi.multiarch);
      abi.is_linux && is_folder(files, own)) {
    headers.folders.insert(headers.folders.begin(), own);
  }
  return headers;
}

Expected<SystemHeaders> headers_in_sysroot(llvm::vfs::FileSystem& files, const std::string& sysroot,
                                           const Abi& abi) {
  if (!is_folder(files, sysroot)) {
    return fail("the sysroot of {0}, '{1}', is not a folder", abi.name, sysroot);
  }
  for (const char* below : {"usr/include", "include", "."}) {
    const std::string include = absolute_path(files, join_path(sysroot, below));
    if (!is_folder(files, include)) continue;
    SystemHeaders headers = headers_in(files, include, abi);
    const std::string arch = architecture_of(files, headers.folders.front());
    if (abi.is_linux && !arch.empty() && arch != abi.arch) {
      return fail("the sysroot of {0}, '{1}', holds the headers of {2}", abi.name, sysroot, arch);
    }
    return headers;
  }
  return SystemHeaders{};
}

}  // namespace

Expected<SystemHeaders> find_system_headers(const HeaderFiles& request, const Abi& abi) {
  llvm::vfs::FileSystem& files = *request.files;
  if (const auto sysroot = request.sysroots.find(abi.name); sysroot != request.sysroots.end()) {
    if (sysroot->second == "builtin") return SystemHeaders{};
    return headers_in_sysroot(files, sysroot->second, abi);
  }

  if (!abi.is_linux) return SystemHeaders{};

  SystemHeaders native;
  if (is_folder(files, text("/usr/include/{0}/asm", abi.multiarch))) {
    native = headers_in(files, "/usr/include", abi);
  }
  // The cross packages come first: all of them hold one kernel release.
  const std::string cross = text("/usr/{0}/include", abi.cross_triple);
  if (!is_folder(files, cross + "/linux")) return native;
  SystemHeaders headers = headers_in(files, cross, abi);
  headers.cxx_folders = find_cxx_folders(files, text("/usr/{0}/include", abi.cxx_triple), abi);
  if (headers.cxx_folders.empty()) headers.cxx_folders = native.cxx_folders;
  if (!files.exists(cross + "/stdlib.h")) llvm::append_range(headers.folders, native.folders);
  return headers;
}

std::string how_to_get_headers(const Abi& abi, const std::string& package) {
  return text("{0}give --sysroot {1}=DIR", package.empty() ? "" : "install " + package + " or ",
              abi.name);
}

std::string architecture_of(llvm::vfs::FileSystem& files, llvm::StringRef folder) {
  std::string guard = word_after(files, join_path(folder, "asm/byteorder.h"), "#ifndef");
  // A source tree's guards have this prefix, and lose it on export.
  if (guard.starts_with("_UAPI")) guard.erase(0, 5);
  for (const Abi& abi : all_abis()) {
    if (abi.is_linux && abi.asm_guard == guard) return abi.arch;
  }
  return "";
}

std::string kernel_version(llvm::vfs::FileSystem& files, const SystemHeaders& headers) {
  for (const std::string& folder : headers.folders) {
    const std::string path = join_path(folder, "linux/version.h");
    const auto part = [&](const char* name) { return word_after(files, path, name); };
    if (part("LINUX_VERSION_MAJOR").empty()) continue;
    return text("{0}.{1}.{2}", part("LINUX_VERSION_MAJOR"), part("LINUX_VERSION_PATCHLEVEL"),
                part("LINUX_VERSION_SUBLEVEL"));
  }
  return "";
}

FileSystemPtr with_resources(const FileSystemPtr& files) {
  auto embedded = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const Resource& entry : resources()) {
    embedded->addFileNoOwn(join_path(resource_folder, entry.name), 0,
                           llvm::MemoryBufferRef(entry.content, entry.name));
  }
  auto overlay = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(files);
  overlay->pushOverlay(std::move(embedded));
  return overlay;
}

}  // namespace abiparity
