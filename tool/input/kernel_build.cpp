// The tree, its configuration, and the flags of one file.

#include "input/kernel_build.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "abi/catalog.hpp"
#include "abi/yaml_resource.hpp"
#include "input/doubts.hpp"
#include "input/make_text.hpp"
#include "input/paths.hpp"
#include "input/source_files.hpp"

namespace abiparity {
namespace {

/// One entry of abi-specs/kernel/architectures.yaml.
struct Architecture {
  std::string abi;
  Flags options;
  Flags runs;
  std::string flags;
  IoctlNumbering numbering;
};

}  // namespace
}  // namespace abiparity

LLVM_YAML_IS_SEQUENCE_VECTOR(abiparity::Architecture)

template <>
struct llvm::yaml::MappingTraits<abiparity::Architecture> {
  static void mapping(IO& io, abiparity::Architecture& entry) {
    io.mapRequired("abi", entry.abi);
    io.mapRequired("options", entry.options);
    io.mapRequired("runs", entry.runs);
    io.mapOptional("flags", entry.flags);
    io.mapOptional("three-directions", entry.numbering.has_three_directions);
    io.mapOptional("file-numbers", entry.numbering.file_numbers);
    io.mapOptional("terminal-numbers", entry.numbering.terminal_numbers);
  }
};

namespace abiparity {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;

/// A separate build folder has a `source` link, or a Makefile that includes the real one.
std::string find_source_folder(const std::string& build) {
  std::vector<std::string> candidates{build, build + "/source"};
  const std::string makefile = content_of(build + "/Makefile");
  for (StringRef line : llvm::split(makefile, '\n')) {
    if (!line.consume_front("include ") || !line.consume_back("/Makefile")) continue;
    // A package that is unpacked elsewhere still names the place where it would be installed.
    candidates.push_back(
        path_from(llvm::sys::path::parent_path(build), llvm::sys::path::filename(line)));
    candidates.push_back(path_from(build, line));
  }
  for (const std::string& candidate : candidates) {
    if (fs::exists(candidate + "/include/linux/kconfig.h")) return real_path(candidate);
  }
  return "";
}

/// As in -DVERSION="...": no #if can test it, and no type can come from it.
bool is_doubt_inside_a_string(StringRef flag) {
  const auto [name, value] = flag.split('=');
  return name.starts_with("-D") && !has_doubt(name) && value.starts_with("\"") &&
         value.ends_with("\"");
}

Flags meaningful(const Flags& words, StringRef folder) {
  return llvm::expectedToStdOptional(
             flags_that_matter(words, folder, *llvm::vfs::getRealFileSystem()))
      .value_or(Flags());
}

/// Does to make's text what the shell would. A doubtful flag is left out, but for a folder.
Flags settle_flags(StringRef line, StringRef folder, std::string& doubt) {
  Flags all;
  for_each_command(line, {}, [&](const Flags& words) { llvm::append_range(all, words); });
  Flags sure;
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::string marked = all[i];
    Flags flag{with_spaces(without_doubts(marked))};
    if (llvm::is_contained(
            {"-I", "-D", "-U", "-include", "-imacros", "-isystem", "-iquote", "-idirafter"},
            flag[0]) &&
        i + 1 < all.size()) {
      marked += all[++i];
      flag.push_back(with_spaces(without_doubts(all[i])));
    }
    if (flag[0].starts_with('@')) marked = unknown_text(text("the response file '{0}'", flag[0]));
    const bool is_sure = !has_doubt(marked) || is_doubt_inside_a_string(marked);
    if (is_sure || (!has_unknown(marked) && flag[0].starts_with("-I")))
      llvm::append_range(sure, flag);
    if (!is_sure && doubt.empty() && (has_unknown(marked) || !meaningful(flag, folder).empty()))
      doubt = doubt_in(marked);
  }
  return meaningful(sure, folder);
}

llvm::sys::TimePoint<> time_of(const std::string& file) {
  fs::file_status status;
  return fs::status(file, status) ? llvm::sys::TimePoint<>() : status.getLastModificationTime();
}

std::string as_identifier(StringRef name) {
  std::string word = name.str();
  std::ranges::replace_if(word, [](char c) { return !llvm::isAlnum(c); }, '_');
  return word;
}

}  // namespace

Expected<KernelBuild> KernelBuild::open(const std::string& folder) {
  if (!fs::is_directory(folder)) return fail("--kernel: '{0}' is not a folder", folder);
  KernelBuild build;
  build.build_folder_ = real_path(folder);
  const std::string configuration = content_of(folder + "/include/config/auto.conf");
  if (configuration.empty() || !fs::exists(folder + "/include/generated/asm-offsets.h")) {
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
  build.has_sources_ = fs::exists(build.source_folder_ + "/fs/ioctl.c");
  if (Error error = build.read_architecture())
    return fail("--kernel: '{0}' is {1}", folder, toString(std::move(error)));
  return build;
}

Error KernelBuild::read_architecture() {
  const auto all = read_yaml_resource<Architecture>("kernel/architectures.yaml");
  const auto has_option = [&](StringRef name) { return is_set("CONFIG_" + name.str()); };
  const auto own = llvm::find_if(
      all, [&](const Architecture& it) { return llvm::all_of(it.options, has_option); });
  if (own == all.end()) {
    return fail("configured for none of {0}",
                llvm::join(llvm::map_range(all, std::mem_fn(&Architecture::abi)), ", "));
  }
  abi_ = llvm::cantFail(find_abi(own->abi));
  numbering_ = own->numbering;
  for (const StringRef entry : own->runs) {
    const auto [option, user] = entry.split(' ');
    if (has_option(option)) pairs_.push_back(text("{0}:{1}", user, abi_->name));
  }
  add_kbuilds_variables();

  Makefile of_arch({.defaults = &variables_, .folder = source_folder_});
  of_arch.read(text("{0}/arch/{1}/Makefile", source_folder_, arch()));
  const std::string flags = of_arch.expand(own->flags);
  for (const StringRef flag : words_in(flags)) {
    if (!has_unknown(flag)) common_flags_ += " " + without_doubts(flag);
  }
  if (!has_sources_) return Error::success();
  Flags roots{".",   "block", "crypto", "drivers",  "fs",    "ipc",  "kernel",
              "lib", "mm",    "net",    "security", "sound", "virt", "arch/" + arch()};
  for (const char* list : {"core-y", "drivers-y", "drivers-m", "libs-y"})
    llvm::append_range(roots, of_arch.words(list));
  for (const std::string& root : roots) {
    if (StringRef(root).ends_with("/") || !StringRef(root).contains('.') || root == ".")
      add_folder({path_from(source_folder_, without_doubts(root))});
  }
  return Error::success();
}

void KernelBuild::add_kbuilds_variables() {
  const std::string top = content_of(source_folder_ + "/Makefile");
  common_flags_ = "-std=gnu11 -D__KERNEL__ -fshort-wchar";
  for (const char* flag : {" -funsigned-char", " -fms-extensions"}) {
    if (StringRef(top).contains(flag)) common_flags_ += flag;
  }
  Makefile head({.folder = source_folder_});
  head.run(StringRef(top).split("\nNAME").first);
  for (const char* name : {"VERSION", "PATCHLEVEL", "SUBLEVEL", "EXTRAVERSION"})
    variables_[name] = head.value_of(name);
  const std::string version = head.expand("$(VERSION).$(PATCHLEVEL).$(SUBLEVEL)$(EXTRAVERSION)");
  const std::string stamp = content_of(build_folder_ + "/include/generated/utsrelease.h");
  const StringRef stamped = StringRef(stamp).split('"').second.split('"').first;
  const std::string release = stamped.empty() ? version : stamped.str();

  const std::string sources = as_one_word(source_folder_);
  const std::string objects = as_one_word(build_folder_);
  std::string includes = text(
      "-I{0}/arch/{2}/include -I{1}/arch/{2}/include/generated -I{0}/include -I{1}/include "
      "-I{0}/arch/{2}/include/uapi -I{1}/arch/{2}/include/generated/uapi -I{0}/include/uapi "
      "-I{1}/include/generated/uapi",
      sources, objects, arch());
  for (const char* name : {"compiler-version.h", "kconfig.h"}) {
    if (fs::exists(source_folder_ + "/include/linux/" + name))
      includes += text(" -include {0}/include/linux/{1}", sources, name);
  }
  variables_.insert({{"srctree", sources},
                     {"abs_srctree", sources},
                     {"objtree", objects},
                     {"abs_objtree", objects},
                     {"ARCH", arch()},
                     {"SRCARCH", arch()},
                     {"BITS", "64"},
                     {"KERNELVERSION", version},
                     {"KERNELRELEASE", release},
                     {"kernelver", release},
                     {"LINUXINCLUDE", includes},
                     {"CC", is_set("CONFIG_CC_IS_CLANG") ? "clang" : "gcc"},
                     {"MAKE", "make"},
                     {"CONFIG_SHELL", "sh"},
                     {"comma", ","},
                     {"quote", "\""},
                     {"squote", "'"},
                     {"space", " "},
                     {"pound", "#"}});
}

bool KernelBuild::holds(StringRef file) const {
  return path_below(file, source_folder_) || path_below(file, build_folder_);
}

Flags KernelBuild::compiler_flags() const {
  unsigned version = 0;
  if (!llvm::to_integer(variables_.lookup("CONFIG_GCC_VERSION"), version) || version == 0)
    return {};
  return {text("-fgnuc-version={0}.{1}.{2}", version / 10000, version / 100 % 100, version % 100),
          text("-DGCC_VERSION={0}", version),
          // GCC lets these pass.
          "-fheinous-gnu-extensions", "-Wno-int-conversion"};
}

bool KernelBuild::is_for_this_kernel(const Flags& flags) const {
  return llvm::any_of(include_folders(flags), [&](StringRef folder) {
    return real_path(folder) == text("{0}/arch/{1}/include/generated", build_folder_, arch());
  });
}

std::optional<std::string> KernelBuild::undone_step_for(StringRef file) const {
  for (const auto& [package, step] : undone_steps_) {
    if (path_below(file, package)) return step;
  }
  return std::nullopt;
}

std::optional<Flags> KernelBuild::kbuilds_own_flags(const std::string& file) {
  if (const auto asked = commands_.find(file); asked != commands_.end()) return asked->second;
  if (!options_.command_line.empty() || options_.may_run) return std::nullopt;
  const auto inside = path_below(file, source_folder_);
  const std::string object = inside ? join_path(build_folder_, *inside) : file;
  const std::string record =
      text("{0}/.{1}.o.cmd", llvm::sys::path::parent_path(object), llvm::sys::path::stem(file));
  KbuildCommands recorded;
  add_recorded_command(record, build_folder_, recorded);
  if (!recorded.contains(file)) return std::nullopt;
  // It must be from this kernel, and younger than what it was made from.
  const Object* listed = object_of(file);
  const Folder* folder = listed ? listed->folder : folder_above(file);
  Flags inputs{build_folder_ + "/include/config/auto.conf"};
  if (folder) llvm::append_range(inputs, folder->makefiles);
  const auto is_newer = [&](const std::string& input) { return time_of(input) > time_of(record); };
  if (!is_for_this_kernel(recorded[file]) || llvm::any_of(inputs, is_newer)) return std::nullopt;
  return recorded[file];
}

Flags KernelBuild::work_out_flags(const std::string& file, std::string& doubt) {
  if (std::optional<Flags> own = kbuilds_own_flags(file)) {
    // Some stand for what GCC's own options define.
    for (const StringRef flag : words_in(common_flags_)) {
      if (flag.starts_with("-D") || flag.starts_with("-U")) own->push_back(flag.str());
    }
    if (const Object* object = commands_.contains(file) ? object_of(file) : nullptr)
      doubt = undone_step_for(file).value_or(object->folder->call.doubt);
    return *own;
  }
  const Object* object = object_of(file);
  const Folder* folder = object ? object->folder : folder_above(file);
  std::string line =
      folder ? folder->flags : variables_.lookup("LINUXINCLUDE") + " " + common_flags_;
  if (folder) doubt = folder->call.doubt;
  if (options_.may_run && !is_in_tree(file)) doubt = "a command that Kbuild does not give";
  doubt = undone_step_for(file).value_or(doubt);
  if (!is_in_tree(file) && !commands_.empty()) {
    const auto nearness = [&](StringRef other) {
      return std::ranges::mismatch(other, file).in1 - other.begin();
    };
    return commands_.lookup(std::ranges::max(answered_files(), {}, nearness));
  }
  if (object) {
    line += " " + object->flags;
    line = call_text_function("filter-out", {without_doubts(object->removed_flags), line});
    if (doubt.empty()) settle_flags(object->removed_flags, source_folder_, doubt);
  }
  Flags flags = settle_flags(line, source_folder_, doubt);
  if (const std::string types = source_folder_ + "/include/linux/compiler_types.h";
      fs::exists(types))
    flags.insert(flags.end(), {"-include", types});
  flags.push_back("-I" + llvm::sys::path::parent_path(file).str());
  if (!object || object->is_module) flags.emplace_back("-DMODULE");
  const std::string base = as_identifier(llvm::sys::path::stem(file));
  const std::string module = object ? as_identifier(object->module) : base;
  flags.insert(flags.end(),
               {text("-DKBUILD_BASENAME=\"{0}\"", base), text("-DKBUILD_MODNAME=\"{0}\"", module),
                text("-DKBUILD_MODFILE=\"{0}\"", module), "-D__KBUILD_MODNAME=kmod_" + module});
  return flags;
}

Flags KernelBuild::flags_for(const std::string& file) {
  std::string doubt;
  return work_out_flags(file, doubt);
}

std::string KernelBuild::doubt_about(const std::string& file) {
  std::string doubt;
  work_out_flags(file, doubt);
  return doubt;
}

}  // namespace abiparity
