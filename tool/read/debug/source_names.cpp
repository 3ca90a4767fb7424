#include "read/debug/source_names.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include "input/paths.hpp"
#include "model/side.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

/// Where C libraries and compilers install their headers. The last group is the name below it.
const llvm::Regex& installed_header() {
  static const llvm::Regex pattern(
      "^(/usr(/[^/]*-[^/]*)?|.*/sysroot/usr|.*/lib/(gcc[^/]*|clang)/.*)/include/"
      "([^/]*-linux-[^/]*/)?(.*)$");
  return pattern;
}

/// The kernel's own headers, installed or in its source tree. The last group is again the name.
const llvm::Regex& kernel_header() {
  static const llvm::Regex pattern(
      "/include/(uapi/|generated/uapi/|[^/]*-linux-[^/]*/)?"
      "((linux|asm|asm-generic|drm|misc|mtd|rdma|sound|video|xen)/.*)$");
  return pattern;
}

/// `runtime_source` is a file of Go's package runtime, beside which the other standard ones lie.
bool is_standard_package(StringRef package, WrittenIn language, StringRef source,
                         StringRef runtime_source) {
  if (language == WrittenIn::Rust) return llvm::is_contained({"core", "alloc", "std"}, package);
  // These are known by name, since -trimpath leaves no folder to go by.
  if (llvm::is_contained({"internal", "net", "os", "reflect", "runtime", "sync", "syscall", "time"},
                         package.split('/').first)) {
    return true;
  }
  const StringRef root = llvm::sys::path::parent_path(llvm::sys::path::parent_path(runtime_source));
  return root.starts_with("/") && llvm::sys::path::parent_path(source) == join_path(root, package);
}

}  // namespace

StringRef package_in(StringRef qualified_name, WrittenIn language) {
  if (language == WrittenIn::Rust) return qualified_name.split("::").first;
  const StringRef plain = qualified_name.split('[').first;
  return plain.take_front(plain.find('.', plain.rfind('/') + 1));
}

SourceNames::FilePtr SourceNames::file_at(StringRef path) {
  const FileSystemPtr disk = llvm::vfs::getRealFileSystem();
  const std::string absolute = absolute_path(*disk, path);
  FilePtr& known = files_[absolute];
  if (known) return known;

  SourceFile file{.path = display_path(*disk, absolute)};
  llvm::SmallVector<StringRef, 6> groups;
  if (kernel_header().match(absolute, &groups)) {
    file.name = groups[2];
  } else if (installed_header().match(absolute, &groups)) {
    file.name = groups.back();
    file.foreign = true;
  } else {
    file.name = path_below(absolute, absolute_path(*disk, build_folder_))
                    .value_or(llvm::sys::path::filename(absolute));
  }
  return known = std::make_shared<const SourceFile>(std::move(file));
}

void SourceNames::add_package(StringRef package, StringRef source_path) {
  package_sources_.try_emplace(package, source_path);
}

SourceNames::FilePtr SourceNames::package_of(StringRef qualified_name, WrittenIn language) {
  if (language != WrittenIn::Go && language != WrittenIn::Rust) return binary_;
  const StringRef package = package_in(qualified_name, language);
  // The compiler's own types, such as Rust's tuples and Go's maps, are in no package.
  const bool is_generated = package == qualified_name || package == "noalg" ||
                            package.find_first_of("<([&* ") != StringRef::npos;
  FilePtr& known = packages_[is_generated ? "" : package];
  if (known) return known;
  if (is_generated) {
    return known = std::make_shared<const SourceFile>(binary_->name, binary_->path, true);
  }
  const std::string own = package_sources_.lookup(package);
  const std::string path = own.empty() ? package_sources_.lookup("main") : own;
  return known = std::make_shared<const SourceFile>(
             package.str(), path.empty() ? binary_->path : path,
             is_standard_package(package, language, own, package_sources_.lookup("runtime")));
}

}  // namespace abiparity
