// Where the build of a module outside the tree starts, and who is asked about it.

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include "input/kernel_build.hpp"
#include "input/paths.hpp"
#include "input/source_files.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;
namespace path = llvm::sys::path;

/// How far above a module's source its makefile is looked for, outside the folder that was named.
/// A dkms.conf is found at any height.
constexpr std::size_t max_module_depth = 4;

bool has_file(StringRef folder, llvm::ArrayRef<StringRef> names) {
  return llvm::any_of(names,
                      [&](StringRef it) { return llvm::sys::fs::exists(join_path(folder, it)); });
}

constexpr StringRef build_files[] = {"Kbuild",   "Makefile",  "dkms.conf",  "GNUmakefile",
                                     "makefile", "Kbuild.in", "Makefile.in"};

bool starts_a_build(StringRef folder) { return has_file(folder, build_files); }

bool is_at_or_below(StringRef inner, StringRef outer) {
  return inner == outer || path_below(inner, outer);
}

/// A makefile outside the folder that was named may be anyone's, as in /tmp.
bool is_of_one_owner(StringRef folder, StringRef source) {
  llvm::sys::fs::file_status own;
  llvm::sys::fs::file_status other;
  return !llvm::sys::fs::status(source, own) && llvm::all_of(build_files, [&](StringRef name) {
    return llvm::sys::fs::status(join_path(folder, name), other) ||
           other.getUser() == own.getUser();
  });
}

Error cannot_build(StringRef package, Error cause) {
  return fail("--make: a copy of '{0}' cannot be built as its dkms.conf says: {1}",
              display_path(*llvm::vfs::getRealFileSystem(), package), toString(std::move(cause)));
}

}  // namespace

std::string KernelBuild::copy_of(const std::string& file) const {
  for (const auto& copy : copies_) {
    if (const auto rest = path_below(file, copy->original()))
      return join_path(copy->folder(), *rest);
  }
  return file;
}

std::string KernelBuild::original_of(const std::string& file) const {
  for (const auto& copy : copies_) {
    if (const auto rest = path_below(file, copy->folder()))
      return join_path(copy->original(), *rest);
  }
  return file;
}

std::vector<std::string> KernelBuild::answered_files() const {
  Flags files(commands_.keys().begin(), commands_.keys().end());
  std::ranges::sort(files);
  return files;
}

std::vector<std::string> KernelBuild::configurations_with_undone_steps() const {
  Flags files;
  for (const auto& [package, step] : undone_steps_) files.push_back(package + "/dkms.conf");
  return files;
}

ModuleSetting KernelBuild::module_setting() const {
  return {.kernel_folder = build_folder_,
          .kernel_sources = source_folder_,
          .kernel_release = variables_.lookup("kernelver"),
          .machine = StringRef(abi_->target).split('-').first.str(),
          .command_line = options_.command_line,
          .may_run = options_.may_run,
          .jobs = options_.jobs};
}

void KernelBuild::add_kbuilds_answer(const KbuildCall& call, KbuildCommands commands) {
  Folder& folder = folders_.emplace_back(Folder{call.folder, call});
  for (auto& [file, flags] : commands) {
    const auto name =
        llvm::find_if(flags, [](StringRef it) { return it.starts_with("-DKBUILD_MODNAME="); });
    objects_[file] = {&folder, name == flags.end() ? "" : *name};
    folder.files.push_back(file.str());
    commands_[file] = std::move(flags);
  }
  std::ranges::sort(folder.files);
}

Error KernelBuild::build_copy_of(const std::string& top) {
  PackageCopy& copy = *copies_.emplace_back(std::make_shared<PackageCopy>(top, module_setting()));
  if (Error error = copy.prepare()) return cannot_build(top, std::move(error));
  asked_folders_.push_back(top);
  Expected<KbuildCommands> commands = copy.build();
  const auto fits = [&](const auto& command) { return is_for_this_kernel(command.second); };
  if (commands && !commands->empty() && llvm::all_of(*commands, fits)) {
    // That script is for the whole system, and so is never run.
    if (llvm::Regex("^[ \t]*POST_ADD=[\"']?[^\"'[:space:]]", llvm::Regex::Newline)
            .match(content_of(top + "/dkms.conf")))
      undone_steps_[copy.folder()] = "the POST_ADD of dkms.conf";
    add_kbuilds_answer({.folder = copy.folder()}, std::move(*commands));
    settled_folders_.push_back(copy.folder());
    return Error::success();
  }
  // A makefile may look for the kernel in a place of its own. A dry run can be told where it is.
  Error of_build = commands.takeError();
  const std::size_t known = commands_.size();
  Error of_dry_run = follow_build_in(copy.folder(), /*is_prepared=*/true);
  if (!of_dry_run && commands_.size() > known) {
    // The cause says more than the step that it has kept from its work.
    const std::string cause = toString(std::move(of_build));
    if (!cause.empty() && undone_steps_.contains(copy.folder()))
      undone_steps_[copy.folder()] = text("what make stops at ({0})", cause);
    return Error::success();
  }
  if (!of_build) return of_dry_run;
  consumeError(std::move(of_dry_run));
  return cannot_build(top, std::move(of_build));
}

Error KernelBuild::start_build_in(const std::string& top) {
  const auto is_above = [&](StringRef other) { return is_at_or_below(top, other); };
  if (!tried_folders_.insert(top).second || known_folders_.contains(top) || !starts_a_build(top) ||
      llvm::any_of(asked_folders_, is_above)) {
    return Error::success();
  }
  return options_.may_run && has_file(top, {"dkms.conf"})
             ? build_copy_of(top)
             : follow_build_in(top, /*is_prepared=*/false);
}

Error KernelBuild::follow_build_in(const std::string& top, bool is_prepared) {
  ModuleSetting setting = module_setting();
  setting.is_prepared = is_prepared;
  auto [calls, undone_step] = find_module_build(top, setting);
  // It bears on every file of the package, whichever makefile has it.
  if (has_file(top, {"dkms.conf"}) && !undone_step.empty()) undone_steps_[top] = undone_step;
  const bool is_named = !calls.empty();
  for (KbuildCall& call : calls) call.top = top;
  if (!is_named) {
    KbuildCall plain{.folder = top, .command_line = options_.command_line, .top = top};
    if (const Folder* outer = folder_above(top); outer && !outer->files.empty())
      plain = outer->call;
    if (undone_steps_.contains(top)) plain.doubt = undone_step;
    calls.push_back(std::move(plain));
  }
  const std::size_t first = folders_.size();
  if (options_.may_run) {
    for (KbuildCall& call : calls) {
      Expected<KbuildCommands> commands = ask_kbuild(call, build_folder_);
      if (!commands) {
        // A project's own makefile may stand above the module's.
        if (is_named) return commands.takeError();
        unanswered_ = toString(commands.takeError());
        return Error::success();
      }
      add_kbuilds_answer(call, std::move(*commands));
    }
    asked_folders_.push_back(top);
  } else {
    for (const KbuildCall& call : calls) add_folder({is_named ? call.folder : top, call});
    read_folders([&](const Folder& it) { return !is_in_tree(it.path + "/."); });
  }
  const auto own = llvm::drop_begin(folders_, first);
  const auto is_open = [&](const Folder& it) {
    const bool was_read = options_.may_run || !it.makefiles.empty();
    return !it.is_off && (it.may_list_more || !was_read || !it.call.doubt.empty());
  };
  // A build may name another copy of the sources.
  const auto is_built = [&](const std::string& file) {
    return !objects_.find(file)->second.is_off && path_below(file, top);
  };
  // Unless Kbuild was asked, only dkms.conf says what a build is for: a makefile has many goals.
  if ((options_.may_run || (is_named && has_file(top, {"dkms.conf"}))) &&
      llvm::none_of(own, is_open) &&
      llvm::any_of(own, [&](const Folder& it) { return llvm::any_of(it.files, is_built); })) {
    settled_folders_.push_back(top);
  }
  return Error::success();
}

Error KernelBuild::read_folders_above(const std::string& file) {
  std::vector<StringRef> above;
  for (StringRef folder = path::parent_path(file); !folder.empty();
       folder = path::parent_path(folder)) {
    const bool is_inside = !options_.top.empty() && is_at_or_below(folder, options_.top);
    if (!is_inside && options_.may_run &&
        (llvm::any_of(above, starts_a_build) || !is_of_one_owner(folder, file)))
      break;
    if (is_inside || above.size() < max_module_depth || has_file(folder, {"dkms.conf"}))
      above.push_back(folder);
  }
  // From the top down, so that a folder inherits the flags of the one above it.
  for (const StringRef folder : llvm::reverse(above)) {
    if (Error error = start_build_in(folder.str())) return error;
  }
  return Error::success();
}

/// Kbuild cannot start in a part of a module. Reading the makefiles shows where the whole is.
std::string KernelBuild::outermost_build(const std::vector<std::string>& files) const {
  std::string top = options_.top;
  KernelBuild reader = llvm::cantFail(open(build_folder_));
  llvm::cantFail(reader.read_modules({top, options_.command_line}, files));
  for (const std::string& file : files) {
    const Object* object = reader.object_of(file);
    const std::string outer = object ? object->folder->call.top : "";
    if (!outer.empty() && path_below(top, outer) && is_of_one_owner(outer, file)) top = outer;
  }
  return top;
}

Error KernelBuild::read_modules(ModuleOptions options, std::vector<std::string> files) {
  options_ = std::move(options);
  std::erase_if(files, [&](const std::string& file) { return is_in_tree(file); });
  if (files.empty()) return Error::success();
  if (options_.may_run && !has_file(options_.top, {"dkms.conf"}))
    options_.top = outermost_build(files);
  for (const std::string& file : files) {
    if (Error error = read_folders_above(file)) return error;
  }
  if (!options_.may_run || !commands_.empty()) return Error::success();
  return fail("{0}", unanswered_.empty() ? "--make: the module has no Kbuild, Makefile or dkms.conf"
                                         : unanswered_);
}

}  // namespace abiparity
