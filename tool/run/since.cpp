#include "run/since.hpp"

#include <llvm/Support/Path.h>

#include "input/compile_database.hpp"
#include "input/definition_index.hpp"
#include "input/include_scan.hpp"
#include "input/paths.hpp"
#include "input/system_headers.hpp"
#include "read/headers/reach.hpp"
#include "support/glob.hpp"

namespace abiparity {
namespace {

namespace path = llvm::sys::path;
using Names = std::vector<std::string>;

bool is_prose(llvm::StringRef file) {
  return llvm::is_contained({".md", ".rst", ".txt"}, path::extension(file)) &&
         !llvm::is_contained({"CMakeLists.txt", "compile_flags.txt", "meson_options.txt"},
                             path::filename(file));
}

bool is_code(llvm::StringRef file) {
  return is_header_name(file) ||
         llvm::is_contained({".c", ".cc", ".cpp", ".cxx"}, path::extension(file));
}

/// What Kbuild makes from sources, and no source includes.
bool is_kbuild_product(llvm::StringRef file) {
  return file.ends_with(".mod.c") ||
         llvm::is_contained({".o", ".a", ".ko", ".cmd", ".mod", ".order", ".symvers", ".d"},
                            path::extension(file));
}

/// With the response files that it names.
bool is_database_unchanged(const History& history, std::string file) {
  const FileSystemPtr disk = llvm::vfs::getRealFileSystem();
  if (is_folder(*disk, file)) file = join_path(file, "compile_commands.json");
  const auto database = llvm::expectedToStdOptional(CompileDatabase::read(disk, file));
  if (!database || !history.is_unchanged(file)) return false;
  return llvm::all_of(database->commands(), [&](const CompileDatabase::Command& command) {
    return llvm::all_of(command.arguments, [&](llvm::StringRef word) {
      if (!word.consume_front("@") || word.ends_with(".modmap")) return true;
      return history.is_unchanged(word.starts_with("/") ? word.str()
                                                        : join_path(command.folder, word));
    });
  });
}

/// The identifiers that the spec's roles and waivers are about. Nothing, if one has a glob.
std::optional<llvm::StringSet<>> names_in(const Spec& spec) {
  Names subjects;
  for (const RoleClaim& role : spec.roles) subjects.push_back(role.record);
  for (const Waiver& waiver : spec.waivers) subjects.push_back(waiver.subject);
  llvm::StringSet<> names;
  for (const std::string& subject : subjects) {
    if (subject.empty() || !is_plain_name(subject) || is_header_name(subject)) return std::nullopt;
    names.insert(bare_name(subject));
  }
  return names;
}

/// A driver depends on its own folder, and on each folder that defines something that it names.
std::set<llvm::StringRef> folders_that_call(std::set<llvm::StringRef> reached,
                                            const std::map<llvm::StringRef, Names>& files) {
  for (std::set<llvm::StringRef> fresh = reached; !fresh.empty();) {
    Names callees;
    for (const llvm::StringRef folder : std::exchange(fresh, {}))
      llvm::append_range(callees, files.at(folder));
    const llvm::StringSet<> names = DefinitionIndex::names_in(callees);
    const auto calls = [&](const std::string& file) {
      const auto content = llvm::MemoryBuffer::getFile(file);
      return !content || mentions((*content)->getBuffer(), names);
    };
    for (const auto& [folder, own] : files) {
      if (!reached.contains(folder) && llvm::any_of(own, calls)) fresh.insert(folder);
    }
    reached.insert(fresh.begin(), fresh.end());
  }
  return reached;
}

}  // namespace

Expected<Since> Since::open(const InputSettings& input, const Spec& spec,
                            const BaselineSettings& baseline) {
  const std::string& revision = input.since;
  if (revision.empty()) return Since();
  auto repository = GitRepository::open();
  if (!repository) return repository.takeError();
  const auto tree = GitRepository::tree_of(revision);
  // Before the first commit, everything is new.
  if (!tree && revision == "HEAD") return Since();
  if (!tree) return fail("'{0}' is not a revision; a shallow clone may lack it", revision);

  const History history(std::move(*repository), revision, *tree);
  const auto has_changed = [&](const std::string& file) {
    return !file.empty() && !history.is_unchanged(file);
  };
  const auto is_new_database = [&](const std::string& file) {
    return !file.empty() && !is_database_unchanged(history, file);
  };
  const auto is_tracked = [&](const std::string& it) {
    return history.repository().has_history(it);
  };
  Names databases{spec.compile_commands, spec.side_compile_commands.left,
                  spec.side_compile_commands.right};
  if (!input.compile_commands.empty()) databases = input.compile_commands;
  Since since;
  if (!baseline.write_path.empty() || !llvm::all_of(input.paths, is_tracked) ||
      llvm::any_of(Names{spec.path, spec.baseline, baseline.read_path}, has_changed) ||
      llvm::any_of(databases, is_new_database)) {
    return since;
  }
  if (Error error = history.repository().changed_since(*tree).moveInto(since.changed_))
    return error;
  since.flag_folders_ = include_folders(input.flags);
  llvm::append_range(since.flag_folders_, include_folders(spec.flags));
  since.history_ = history;
  return since;
}

/// A makefile, a script or a deleted spec may have given the run other flags, headers or pairs.
bool Since::may_have_new_flags(const std::set<std::string>& included) const {
  return llvm::any_of(changed_, [&](const std::string& file) {
    return !is_code(file) && !is_prose(file) && !included.contains(file) &&
           history_->old_files()->exists(file);
  });
}

Expected<std::optional<std::set<std::string>>> Since::reached_headers(
    const std::vector<SidePtr>& sides, const Spec& spec) const {
  if (!history_ || std::get<HeaderFiles>(sides.front()->source).system) return std::nullopt;
  std::vector<SidePtr> old_sides;
  for (const SidePtr& side : sides) {
    Side old = *side;
    std::get<HeaderFiles>(old.source).files = history_->old_files();
    old_sides.push_back(std::make_shared<const Side>(std::move(old)));
  }
  auto reach = Reach::between(old_sides, sides, &*history_);
  if (!reach) return reach.takeError();
  if (may_have_new_flags(reach->changed_files()) || reach->has_lost_a_path()) return std::nullopt;
  std::set<std::string> reached = reach->reached();
  if (reached.empty()) return reached;
  const auto claimed = names_in(spec);
  if (!claimed) return std::nullopt;
  reached.merge(reach->mentioning(*claimed, /*only_own=*/true));
  return reached;
}

Error Since::keep_reached(std::vector<ProgramSource>& sources) const {
  if (!history_ || sources.empty()) return Error::success();
  HeaderSet now{.abi = sources.front().pair.user->abi,
                .files = with_resources(llvm::vfs::getRealFileSystem())};
  for (const auto& [index, source] : llvm::enumerate(sources)) {
    for (const bool is_user : {true, false})
      now.headers.push_back(
          {text("{0} {1}", index, is_user), source.path, source.flags.on(is_user)});
  }
  HeaderSet before = now;
  before.files = with_resources(history_->old_files());
  auto reach = Reach::between(before, now, &*history_);
  if (!reach) return reach.takeError();
  if (may_have_new_flags(reach->changed_files())) return Error::success();
  const std::set<std::string> names = reach->reached();
  std::set<std::string> reached;
  for (const Header& it : now.headers) {
    if (names.contains(it.name)) reached.insert(it.path);
  }
  std::erase_if(sources, [&](const ProgramSource& it) { return !reached.contains(it.path); });
  return Error::success();
}

/// Whether all is as it was that a driver may include and that git does not track.
Expected<bool> Since::is_kernel_build_known(llvm::StringRef tree, llvm::StringRef build) const {
  const auto is_covered = [&](const std::string& folder) {
    return history_->is_installed(folder) || history_->repository().has_history(folder);
  };
  if (!is_covered(tree.str()) || !llvm::all_of(flag_folders_, is_covered)) return false;
  auto files = history_->repository().ignored_files();
  if (!files) return files.takeError();
  for (const char* name : {".config", "include/generated/autoconf.h"}) {
    const std::string file = join_path(build.empty() ? tree : build, name);
    // Without `build`, that they are not in the tree may mean that they are somewhere else.
    if (llvm::sys::fs::exists(file) || !history_->is_installed(file)) files->push_back(file);
  }
  return llvm::all_of(*files, [&](const std::string& file) {
    return is_kbuild_product(file) || (history_->knows(file) && llvm::sys::fs::exists(file)) ||
           history_->is_installed(file);
  });
}

Error Since::keep_reached(std::vector<FoundSource>& sources, llvm::StringRef tree,
                          llvm::StringRef build) const {
  if (!history_) return Error::success();
  auto is_known = is_kernel_build_known(tree, build);
  if (!is_known || !*is_known) return is_known.takeError();
  Names changed;
  Names prose;
  for (const std::string& file : changed_) (is_prose(file) ? prose : changed).push_back(file);
  if (GitRepository::is_any_included(prose)) return Error::success();
  if (changed.empty()) sources.clear();

  std::map<llvm::StringRef, Names> files;
  const std::vector<FoundSource> all = sources;
  for (const FoundSource& source : all) {
    // The files of a module that lies outside the tree are audited together.
    if (source.is_named || !path_below(source.path, tree)) return Error::success();
    files[path::parent_path(source.path)].push_back(source.path);
  }
  std::set<llvm::StringRef> folders;
  for (const llvm::StringRef file : changed) {
    // A header, a makefile or code elsewhere in the tree can bear on any driver.
    if (!file.ends_with(".c") || !files.contains(path::parent_path(file))) return Error::success();
    folders.insert(path::parent_path(file));
  }
  // So can a .c file that another includes.
  if (GitRepository::is_any_included(changed)) return Error::success();
  folders = folders_that_call(std::move(folders), files);
  std::erase_if(sources, [&](const FoundSource& it) {
    return !folders.contains(path::parent_path(it.path));
  });
  return Error::success();
}

}  // namespace abiparity
