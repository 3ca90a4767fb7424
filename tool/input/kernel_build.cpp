#include "input/kernel_build.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include "input/compile_flags.hpp"
#include "input/makefile.hpp"
#include "input/paths.hpp"
#include "input/source_files.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

/// How far above a module's source its makefile is looked for.
constexpr int max_module_depth = 4;

std::string content_of(const std::string& file) {
  const auto buffer = llvm::MemoryBuffer::getFile(file);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

std::string below(StringRef folder, StringRef name) {
  llvm::SmallString<256> joined(name.starts_with("/") ? "" : folder);
  llvm::sys::path::append(joined, name);
  llvm::sys::path::remove_dots(joined, /*remove_dot_dot=*/true);
  return joined.str().str();
}

/// A separate build folder has a `source` link, or a Makefile that includes the real one.
std::string find_source_folder(const std::string& build) {
  std::vector<std::string> candidates{build, build + "/source"};
  const std::string makefile = content_of(build + "/Makefile");
  for (StringRef line : llvm::split(makefile, '\n')) {
    if (!line.consume_front("include ") || !line.consume_back("/Makefile")) continue;
    // A package that is unpacked elsewhere still names the place where it would be installed.
    candidates.push_back(
        below(llvm::sys::path::parent_path(build), llvm::sys::path::filename(line)));
    candidates.push_back(below(build, line));
  }
  for (const std::string& candidate : candidates) {
    if (llvm::sys::fs::exists(candidate + "/include/linux/kconfig.h")) return real_path(candidate);
  }
  return "";
}

/// Takes off the quoting that the shell would, and makes include folders absolute.
void append_flags(const Flags& words, StringRef sources, Flags& flags) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string word = words[i];
    if ((word == "-I" || word == "-D") && i + 1 < words.size()) word += words[++i];
    const StringRef flag = word;
    if (flag.starts_with("-I")) {
      flags.push_back("-I" + below(sources, flag.drop_front(2).trim("\"'")));
    } else if (flag == "-include" && i + 1 < words.size()) {
      flags.insert(flags.end(), {"-include", words[++i]});
    } else if (flag.starts_with("-D") || flag.starts_with("-U")) {
      const bool keeps_quotes = flag.contains("\\\"") || flag.contains('\'');
      std::erase_if(word,
                    [&](char c) { return c == '\\' || c == '\'' || (c == '"' && !keeps_quotes); });
      flags.push_back(word);
    }
  }
}

}  // namespace

Expected<KernelBuild> KernelBuild::open(const std::string& folder) {
  if (!llvm::sys::fs::is_directory(folder)) return fail("--kernel: '{0}' is not a folder", folder);
  KernelBuild build;
  build.build_folder_ = real_path(folder);
  const std::string configuration = content_of(folder + "/include/config/auto.conf");
  if (configuration.empty() ||
      !llvm::sys::fs::exists(folder + "/include/generated/asm-offsets.h")) {
    return fail(
        "--kernel: '{0}' is not a prepared kernel tree. Name a headers package such as "
        "/usr/src/linux-headers-VERSION-amd64, or configure the tree and run 'make prepare' in it",
        folder);
  }
  build.source_folder_ = find_source_folder(build.build_folder_);
  if (build.source_folder_.empty()) {
    return fail(
        "--kernel: cannot find the sources, or the common headers, that '{0}' was made from",
        folder);
  }
  for (const StringRef line : llvm::split(configuration, '\n')) {
    const auto [name, value] = line.trim().split('=');
    if (name.starts_with("CONFIG_")) build.variables_[name] = value.trim('"').str();
  }
  if (!build.is_set("CONFIG_X86_64") && !build.is_set("CONFIG_ARM64")) {
    return fail("--kernel: '{0}' is configured neither for x86-64 nor for arm64", folder);
  }
  build.arch_ = build.is_set("CONFIG_ARM64") ? "arm64" : "x86";
  build.variables_.insert({{"srctree", build.source_folder_},
                           {"objtree", build.build_folder_},
                           {"ARCH", build.arch_},
                           {"SRCARCH", build.arch_},
                           {"BITS", "64"},
                           {"KERNELRELEASE", "set"}});
  const std::string top_makefile = content_of(build.source_folder_ + "/Makefile");
  for (const char* flag : {"-funsigned-char", "-fms-extensions"}) {
    if (StringRef(top_makefile).contains(flag)) build.dialect_flags_.emplace_back(flag);
  }
  build.has_sources_ = llvm::sys::fs::exists(build.source_folder_ + "/fs/ioctl.c");
  if (!build.has_sources_) return build;

  Makefile of_arch(build.variables_);
  of_arch.read(text("{0}/arch/{1}/Makefile", build.source_folder_, build.arch_));
  Flags roots{".",   "block", "crypto", "drivers",  "fs",    "ipc",  "kernel",
              "lib", "mm",    "net",    "security", "sound", "virt", "arch/" + build.arch_};
  for (const char* list : {"core-y", "drivers-y", "drivers-m", "libs-y"}) {
    llvm::append_range(roots, of_arch.words(list));
  }
  for (const std::string& root : roots) build.add_folder(below(build.source_folder_, root), {});
  return build;
}

bool KernelBuild::holds(StringRef file) const {
  return path_below(file, source_folder_) || path_below(file, build_folder_);
}

std::vector<std::string> KernelBuild::configured_pairs() const {
  std::vector<std::string> pairs;
  if (arch_ == "arm64" && is_set("CONFIG_COMPAT")) pairs.emplace_back("arm:aarch64");
  if (is_set("CONFIG_IA32_EMULATION")) pairs.emplace_back("i386:x86_64");
  if (is_set("CONFIG_X86_X32_ABI") || is_set("CONFIG_X86_X32")) pairs.emplace_back("x32:x86_64");
  return pairs;
}

void KernelBuild::add_folder(const std::string& folder, Flags flags) {
  if (known_folders_.insert(folder).second)
    unread_.push_back(&folders_.emplace_back(Folder{folder, std::move(flags)}));
}

void KernelBuild::read_folder(Folder& folder) {
  Makefile makefile(variables_);
  const auto inside = path_below(folder.path, source_folder_);
  for (const char* name : {"src", "PWD", "CURDIR", "M"}) makefile.set(name, folder.path);
  makefile.set("obj", inside ? below(build_folder_, *inside) : folder.path);
  if (!makefile.read(folder.path + "/Kbuild")) makefile.read(folder.path + "/Makefile");

  Flags handed_down = folder.inherited_flags;
  append_flags(makefile.words("subdir-ccflags-y"), source_folder_, handed_down);
  Flags& common = folder.flags = handed_down;
  for (const char* list : {"NOSTDINC_FLAGS", "KBUILD_CFLAGS", "ccflags-y", "EXTRA_CFLAGS"}) {
    append_flags(makefile.words(list), source_folder_, common);
  }
  common.push_back("-I" + folder.path);
  append_flags({"-I" + llvm::join(makefile.words("obj"), " ")}, source_folder_, common);

  for (const StringRef list : {"obj-y", "obj-m", "lib-y"}) {
    for (const std::string& entry : makefile.words(list)) {
      StringRef stem = entry;
      if (stem.ends_with("/")) add_folder(below(folder.path, stem), handed_down);
      if (!stem.consume_back(".o")) continue;
      Flags parts;
      for (const char* suffix : {"-objs", "-y", "-m"}) {
        llvm::append_range(parts, makefile.words(stem.str() + suffix));
      }
      if (parts.empty()) parts.push_back(entry);
      for (const std::string& part : parts) {
        const std::string file = below(folder.path, StringRef(part).drop_back(2).str() + ".c");
        Object object{&folder, llvm::sys::path::filename(stem).str(), list == "obj-m"};
        append_flags(makefile.words("CFLAGS_" + part), source_folder_, object.flags);
        if (objects_.try_emplace(file, std::move(object)).second) folder.files.push_back(file);
      }
    }
  }
}

void KernelBuild::read_folders(llvm::function_ref<bool(const Folder&)> is_wanted) {
  // By index, since reading one adds more.
  for (std::size_t i = 0; i < unread_.size();) {
    Folder& folder = *unread_[i];
    if (!is_wanted(folder)) {
      ++i;
      continue;
    }
    unread_.erase(unread_.begin() + static_cast<std::ptrdiff_t>(i));
    read_folder(folder);
  }
}

const KernelBuild::Object* KernelBuild::object_of(const std::string& file) {
  const bool is_in_tree = has_sources_ && holds(file);
  if (!is_in_tree && !objects_.contains(file)) {
    // From the top down, so that a folder inherits the flags of the one above it.
    std::vector<StringRef> above{llvm::sys::path::parent_path(file)};
    while (above.size() < max_module_depth)
      above.push_back(llvm::sys::path::parent_path(above.back()));
    for (const StringRef folder : llvm::reverse(above)) {
      if (!folder.empty()) add_folder(folder.str(), {});
      read_folders([&](const Folder& known) { return known.path == folder; });
    }
  }
  // A makefile can list sources beside or above its own folder, so the search widens.
  for (StringRef area = llvm::sys::path::parent_path(file); !objects_.contains(file);
       area = llvm::sys::path::parent_path(area)) {
    if (!is_in_tree || !holds(area.str() + "/.")) return nullptr;
    read_folders([&](const Folder& folder) {
      return path_below(file, folder.path) || path_below(folder.path, area);
    });
  }
  return &objects_.find(file)->second;
}

bool KernelBuild::builds(const std::string& file) {
  return !has_sources_ || !holds(file) || object_of(file);
}

std::vector<std::string> KernelBuild::files_beside(const std::string& file) {
  const Object* object = object_of(file);
  return object ? object->folder->files : Flags{file};
}

std::vector<std::string> KernelBuild::module_of(const std::string& file) {
  std::vector<std::string> files = files_beside(file);
  const Object* object = object_of(file);
  std::erase_if(files, [&](const std::string& other) {
    return object && objects_.find(other)->second.module != object->module;
  });
  return files;
}

std::vector<std::string> KernelBuild::all_files() {
  Flags files;
  read_folders(
      [&](const Folder& folder) { return folder.path == source_folder_ || holds(folder.path); });
  for (const Folder& folder : folders_) {
    if (holds(folder.path)) llvm::append_range(files, folder.files);
  }
  return files;
}

Flags KernelBuild::flags_for(const std::string& file) {
  Flags flags{"-std=gnu11", "-D__KERNEL__", "-fshort-wchar"};
  llvm::append_range(flags, dialect_flags_);
  if (arch_ == "x86") flags.emplace_back("-DCC_USING_FENTRY");
  if (arch_ == "arm64") {
    flags.emplace_back("-DCC_USING_PATCHABLE_FUNCTION_ENTRY");
    flags.emplace_back(is_set("CONFIG_KASAN_GENERIC") ? "-DKASAN_SHADOW_SCALE_SHIFT=3"
                                                      : "-DKASAN_SHADOW_SCALE_SHIFT=4");
  }
  const std::string of_arch = "/arch/" + arch_ + "/include";
  for (const std::string& folder :
       {source_folder_ + of_arch, build_folder_ + of_arch + "/generated",
        source_folder_ + "/include", build_folder_ + "/include", source_folder_ + of_arch + "/uapi",
        build_folder_ + of_arch + "/generated/uapi", source_folder_ + "/include/uapi",
        build_folder_ + "/include/generated/uapi"}) {
    flags.push_back("-I" + folder);
  }
  for (const char* name : {"compiler-version.h", "kconfig.h", "compiler_types.h"}) {
    const std::string header = source_folder_ + "/include/linux/" + name;
    if (llvm::sys::fs::exists(header)) flags.insert(flags.end(), {"-include", header});
  }

  const Object* object = object_of(file);
  if (object) {
    llvm::append_range(flags, object->folder->flags);
    llvm::append_range(flags, object->flags);
  }
  flags.push_back("-I" + llvm::sys::path::parent_path(file).str());
  if (!object || object->is_module) flags.emplace_back("-DMODULE");
  const auto as_word = [](StringRef name) {
    std::string word = name.str();
    std::ranges::replace_if(word, [](char c) { return !llvm::isAlnum(c); }, '_');
    return word;
  };
  const std::string base = as_word(llvm::sys::path::stem(file));
  const std::string module = object ? as_word(object->module) : base;
  flags.insert(flags.end(),
               {text("-DKBUILD_BASENAME=\"{0}\"", base), text("-DKBUILD_MODNAME=\"{0}\"", module),
                text("-DKBUILD_MODFILE=\"{0}\"", module), "-D__KBUILD_MODNAME=kmod_" + module});
  return flags;
}

}  // namespace abiparity
