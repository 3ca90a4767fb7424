#include "run/since.hpp"

#include <llvm/Support/Path.h>

#include "input/definition_index.hpp"
#include "input/paths.hpp"
#include "input/system_headers.hpp"
#include "read/headers/include_scan.hpp"
#include "read/headers/reach.hpp"

namespace abiparity {
namespace {

namespace path = llvm::sys::path;
using Names = std::vector<std::string>;

bool is_as_in(llvm::vfs::FileSystem& files, const std::string& file) {
  const auto before = files.getBufferForFile(file);
  const auto now = llvm::MemoryBuffer::getFile(file);
  return before && now && (*before)->getBuffer() == (*now)->getBuffer();
}

bool is_prose(llvm::StringRef file) {
  return llvm::is_contained({".md", ".rst", ".txt"}, path::extension(file));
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

Expected<Since> Since::open(const std::string& revision, const Names& paths, const Spec& spec,
                            const BaselineSettings& baseline) {
  Since since;
  if (revision.empty()) return since;
  auto repository = GitRepository::open();
  if (!repository) return repository.takeError();
  const auto tree = GitRepository::tree_of(revision);
  // Before the first commit, everything is new.
  if (!tree && revision == "HEAD") return since;
  if (!tree) return fail("'{0}' is not a revision; a shallow clone may lack it", revision);

  const FileSystemPtr old_files = repository->files_at(*tree);
  const auto has_changed = [&](const std::string& file) {
    return !file.empty() && !is_as_in(*old_files, file);
  };
  if (baseline.write_path.empty() &&
      llvm::none_of(Names{spec.path, spec.baseline, baseline.read_path}, has_changed) &&
      llvm::all_of(paths, [&](const std::string& it) { return repository->has_history(it); })) {
    since.repository_ = std::move(*repository);
    since.tree_ = *tree;
  }
  return since;
}

Expected<std::optional<std::set<std::string>>> Since::reached_headers(
    const std::vector<SidePtr>& sides) {
  if (!repository_ || std::get<HeaderFiles>(sides.front()->source).system) return std::nullopt;
  for (const SidePtr& side : sides) {
    const std::string& database = std::get<HeaderFiles>(side->source).compile_commands;
    if (!database.empty()) repository_->share_database(database);
  }
  const FileSystemPtr old_files = repository_->files_at(tree_);
  std::vector<SidePtr> old_sides;
  for (const SidePtr& side : sides) {
    Side old = *side;
    std::get<HeaderFiles>(old.source).files = old_files;
    old_sides.push_back(std::make_shared<const Side>(std::move(old)));
  }
  auto reach = Reach::between(old_sides, sides);
  if (!reach) return reach.takeError();
  return reach->reached();
}

Error Since::keep_reached(std::vector<ProgramSource>& sources) const {
  if (!repository_ || sources.empty()) return Error::success();
  HeaderSet now{.abi = sources.front().pair.user->abi,
                .files = with_resources(llvm::vfs::getRealFileSystem())};
  for (const auto& [index, source] : llvm::enumerate(sources)) {
    for (const bool is_user : {true, false})
      now.headers.push_back(
          {text("{0} {1}", index, is_user), source.path, source.flags.on(is_user)});
  }
  HeaderSet before = now;
  before.files = with_resources(repository_->files_at(tree_));
  auto reach = Reach::between(before, now);
  if (!reach) return reach.takeError();
  const std::set<std::string> names = reach->reached();
  std::set<std::string> reached;
  for (const Header& it : now.headers) {
    if (names.contains(it.name)) reached.insert(it.path);
  }
  std::erase_if(sources, [&](const ProgramSource& it) { return !reached.contains(it.path); });
  return Error::success();
}

Error Since::keep_reached(std::vector<FoundSource>& sources, llvm::StringRef tree) const {
  if (!repository_) return Error::success();
  auto changed = repository_->changed_since(tree_);
  if (!changed) return changed.takeError();
  std::erase_if(*changed, is_prose);
  if (changed->empty()) sources.clear();

  std::map<llvm::StringRef, Names> files;
  const std::vector<FoundSource> all = sources;
  for (const FoundSource& source : all) {
    // The files of a module that lies outside the tree are audited together.
    if (source.is_named || !path_below(source.path, tree)) return Error::success();
    files[path::parent_path(source.path)].push_back(source.path);
  }
  std::set<llvm::StringRef> folders;
  for (const llvm::StringRef file : *changed) {
    // A header, a makefile or code elsewhere in the tree can bear on any driver.
    if (!file.ends_with(".c") || !files.contains(path::parent_path(file))) return Error::success();
    folders.insert(path::parent_path(file));
  }
  folders = folders_that_call(std::move(folders), files);
  std::erase_if(sources, [&](const FoundSource& it) {
    return !folders.contains(path::parent_path(it.path));
  });
  return Error::success();
}

}  // namespace abiparity
