// Which makefile lists which source, in the tree and in modules outside it.

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "input/doubts.hpp"
#include "input/kernel_build.hpp"
#include "input/make_text.hpp"
#include "input/paths.hpp"
#include "input/source_files.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;
namespace path = llvm::sys::path;

/// The top makefile exports these, so what one makefile adds to them reaches those below it.
constexpr const char* exported_flags[] = {
    "NOSTDINC_FLAGS",       "LINUXINCLUDE",  "KBUILD_CPPFLAGS",      "KBUILD_CFLAGS",
    "KBUILD_CFLAGS_MODULE", "CFLAGS_MODULE", "KBUILD_CFLAGS_KERNEL", "CFLAGS_KERNEL"};

}  // namespace

void KernelBuild::add_folder(Folder folder) {
  Folder*& known = known_folders_[folder.path];
  if (!known) unread_.push_back(known = &folders_.emplace_back(std::move(folder)));
}

void KernelBuild::read_folder(Folder& folder) {
  MakeSetting setting{
      .defaults = &variables_,
      .environment = folder.call.environment,
      .command_line = folder.call.command_line,
      .folder = build_folder_,
      .alias = {text("/lib/modules/{0}/build", variables_.lookup("kernelver")), build_folder_},
      .may_run = options_.may_run};
  for (const auto& [name, value] : options_.command_line) setting.command_line[name] = value;
  for (const char* name : exported_flags)
    setting.environment.try_emplace(name, variables_.lookup(name));
  const std::string here = as_one_word(folder.path);
  const std::string started_in = setting.environment.try_emplace("PWD", here).first->second;
  if (!folder.call.folder.empty()) {
    for (const char* name : {"M", "KBUILD_EXTMOD"})
      setting.command_line[name] = as_one_word(folder.call.folder);
  }
  Makefile makefile(std::move(setting));
  const auto inside = path_below(folder.path, source_folder_);
  makefile.set("CURDIR", started_in);
  makefile.set("src", here);
  makefile.set("obj", inside ? as_one_word(path_from(build_folder_, *inside)) : here);
  if (!makefile.read(folder.path + "/Kbuild")) makefile.read(folder.path + "/Makefile");
  for (const std::string& name : makefile.words("MAKEFILE_LIST"))
    folder.makefiles.push_back(with_spaces(name));
  if (folder.call.doubt.empty()) folder.call.doubt = makefile.general_doubt();
  for (const char* name : {"Kbuild.in", "Makefile.in"}) {
    if (!folder.makefiles.empty() || !llvm::sys::fs::exists(join_path(folder.path, name))) continue;
    folder.makefiles.push_back(join_path(folder.path, name));
    folder.call.doubt = text("what a configure script makes of {0}", name);
  }

  Folder below{.call = folder.call,
               .flags = folder.flags + " " + makefile.value_of("subdir-ccflags-y"),
               .is_off = folder.is_off};
  below.call.environment = makefile.exported();
  folder.flags = makefile.expand("$(NOSTDINC_FLAGS) $(LINUXINCLUDE) ") + common_flags_ +
                 makefile.expand(" $(KBUILD_CPPFLAGS) $(KCPPFLAGS) $(KBUILD_CFLAGS) $(KCFLAGS) ") +
                 below.flags + makefile.expand(" $(ccflags-y) $(EXTRA_CFLAGS) -I$(src) -I$(obj)");
  for (const StringRef list : {"obj-y", "obj-m", "lib-y", "lib-m"})
    read_list(makefile, list, below, folder);
  for (const std::string& name :
       is_in_tree(folder.path + "/.") ? Flags() : makefile.words("subdir-m")) {
    Folder inner = below;
    inner.path = path_from(folder.path, with_spaces(without_doubts(name)));
    add_folder(std::move(inner));
  }
  // A variable on make's command line may switch these on, so they still tell a file's flags.
  below.is_off = true;
  for (const StringRef list : {"obj-", "obj-n"}) {
    if (!is_in_tree(folder.path + "/.")) read_list(makefile, list, below, folder);
  }
}

void KernelBuild::read_list(Makefile& makefile, StringRef list, const Folder& below,
                            Folder& folder) {
  const bool is_module = list != "obj-y" && list != "lib-y";
  const auto add = [&](StringRef marked, StringRef module, bool is_off) {
    folder.may_list_more |= has_unknown(marked);
    const std::string part = without_doubts(marked);
    if (!part.ends_with(".o")) return;
    std::string file = path_from(folder.path, with_spaces(StringRef(part).drop_back(2)) + ".c");
    if (!is_in_tree(file)) file = real_path(file);
    const auto known = objects_.find(file);
    if (known != objects_.end() && (is_off || !known->second.is_off)) return;
    folder.files.push_back(file);
    objects_[file] = {
        &folder,
        path::filename(module).str(),
        is_module,
        is_off,
        makefile.value_of("CFLAGS_" + part) +
            makefile.expand(is_module ? " $(KBUILD_CFLAGS_MODULE) $(CFLAGS_MODULE)"
                                      : " $(KBUILD_CFLAGS_KERNEL) $(CFLAGS_KERNEL)"),
        makefile.value_of("ccflags-remove-y") + " " + makefile.value_of("CFLAGS_REMOVE_" + part)};
  };
  for (const std::string& marked : makefile.words(list)) {
    folder.may_list_more |= has_unknown(marked);
    const std::string entry = without_doubts(marked);
    StringRef stem = entry;
    if (stem.ends_with("/")) {
      Folder inner = below;
      inner.path = path_from(folder.path, with_spaces(stem));
      add_folder(std::move(inner));
    }
    if (!stem.consume_back(".o")) continue;
    Flags parts;
    for (const char* suffix : {"-objs", "-y", "-m"})
      llvm::append_range(parts, makefile.words(stem.str() + suffix));
    if (parts.empty()) parts.push_back(marked);
    for (const std::string& part : parts) add(part, stem, below.is_off);
    for (const std::string& part :
         is_in_tree(folder.path + "/.") ? Flags() : makefile.words(stem.str() + "-"))
      add(part, stem, /*is_off=*/true);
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
  if (!is_in_tree(file) && !options_.may_run) llvm::cantFail(read_folders_above(file));
  // A makefile can list sources beside or above its own folder, so the search widens.
  for (StringRef area = path::parent_path(file); !objects_.contains(file);
       area = path::parent_path(area)) {
    if (!is_in_tree(area.str() + "/.")) return nullptr;
    read_folders([&](const Folder& folder) {
      return path_below(file, folder.path) || path_below(folder.path, area);
    });
  }
  return &objects_.find(file)->second;
}

const KernelBuild::Folder* KernelBuild::folder_above(StringRef file) const {
  for (StringRef above = path::parent_path(file); !above.empty();
       above = path::parent_path(above)) {
    const Folder* folder = known_folders_.lookup(above);
    if (folder && !folder->makefiles.empty()) return folder;
  }
  return nullptr;
}

bool KernelBuild::lists(const std::string& file) {
  const Object* object = object_of(file);
  return object && !object->is_off;
}

bool KernelBuild::builds(const std::string& file) {
  if (lists(file)) return true;
  if (is_in_tree(file)) {
    const Folder* folder = known_folders_.lookup(path::parent_path(file));
    return folder && folder->may_list_more;
  }
  return llvm::none_of(settled_folders_, [&](StringRef it) { return path_below(file, it); }) ||
         kbuilds_own_flags(file).has_value();
}

std::vector<std::string> KernelBuild::files_beside(const std::string& file) {
  const Object* object = object_of(file);
  return object ? object->folder->files : Flags{file};
}

std::vector<std::string> KernelBuild::module_of(const std::string& file) {
  std::vector<std::string> files = files_beside(file);
  const Object* object = object_of(file);
  if (!object) return files;
  std::erase_if(files, [&](const std::string& other) {
    const Object& part = objects_.find(other)->second;
    return part.module != object->module || (part.is_off && !object->is_off);
  });
  return files;
}

std::vector<std::string> KernelBuild::all_files() {
  Flags files;
  read_folders([&](const Folder& folder) { return holds(folder.path + "/."); });
  for (const Folder& folder : folders_) {
    if (holds(folder.path)) llvm::append_range(files, folder.files);
  }
  return files;
}

}  // namespace abiparity
