#include "run/versions.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include "input/git_repository.hpp"
#include "input/paths.hpp"
#include "read/snapshot/snapshot.hpp"
#include "support/output_file.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;
using Words = std::vector<std::string>;

/// A file is a snapshot by its name or by its first character. So is a pipe: headers come from
/// regular files alone.
Error recognise_snapshot(Version& version) {
  if (version.paths.size() != 1) return Error::success();
  const std::string& path = version.paths.front();
  llvm::vfs::FileSystem& files = *version.files;
  const bool named_json = StringRef(path).ends_with_insensitive(".json");
  const auto status = files.status(path);
  const bool is_pipe = status && status->getType() == llvm::sys::fs::file_type::fifo_file;
  const bool may_be_either = status && status->isRegularFile() && !is_header_name(path);
  if (!named_json && !is_pipe && !may_be_either) return Error::success();

  if (Error error = refuse_output(path)) return error;
  const auto file = files.getBufferForFile(path, -1, false, /*IsVolatile=*/true);
  if (!file) return fail("cannot read '{0}': {1}", path, file.getError().message());
  const StringRef content = (*file)->getBuffer();
  if (is_pipe && !content.empty() && !starts_like_snapshot(content)) {
    return fail("'{0}' is a pipe, which can hold a snapshot but not a header", path);
  }
  // An empty file is what an interrupted `dump > FILE` leaves.
  if (!named_json && !content.empty() && !starts_like_snapshot(content)) return Error::success();
  auto snapshot = parse_snapshot(content, path);
  if (!snapshot) return snapshot.takeError();
  version.snapshot = {path, std::make_shared<std::vector<Interface>>(std::move(*snapshot))};
  return Error::success();
}

Expected<Both<Version>> both(Version before, Version after) {
  for (Version* version : {&before, &after}) {
    if (version->name.empty()) version->name = llvm::join(version->paths, ", ");
    if (Error error = open_compiled(version->paths, *version->files).moveInto(version->compiled)) {
      return error;
    }
    if (Error error = version->compiled.empty() ? recognise_snapshot(*version) : Error::success()) {
      return error;
    }
  }
  return Both<Version>{std::move(before), std::move(after)};
}

/// A branch moves on, so its commit is named too.
std::string revision_name(const std::string& revision) {
  constexpr std::size_t digits = 12;
  const auto commit = llvm::expectedToOptional(GitRepository::merge_base(revision, revision));
  if (!commit || commit->starts_with(revision)) return revision;
  return text("{0} ({1})", revision, commit->substr(0, digits));
}

Expected<Words> trees_of_range(StringRef range, Words& names) {
  const bool from_base = range.contains("...");
  const auto [left, right] = range.split(from_base ? "..." : "..");
  Words ends{left.empty() ? "HEAD" : left.str(), right.empty() ? "HEAD" : right.str()};
  Words trees;
  for (const std::string& end : ends) {
    const auto tree = GitRepository::tree_of(end);
    if (!tree) return fail("'{0}' is not a revision; a shallow clone may lack it", end);
    trees.push_back(*tree);
    names.push_back(revision_name(end));
  }
  if (from_base) {
    auto base = GitRepository::merge_base(ends[0], ends[1]);
    if (!base) return base.takeError();
    trees[0] = GitRepository::tree_of(*base).value_or("");
    names[0] = text("{0}, where {1} left {2}", *base, ends[1], ends[0]);
  }
  return trees;
}

struct GitWords {
  Words trees;
  /// One for each tree.
  Words names;
  Words paths;
};

Expected<GitWords> split_git_words(const Words& words) {
  GitWords split;
  llvm::ArrayRef rest = words;
  if (!rest.empty() && StringRef(rest.front()).contains("..") &&
      !llvm::is_contained(llvm::split(rest.front(), '/'), "..")) {
    auto trees = trees_of_range(rest.front(), split.names);
    if (!trees) return trees.takeError();
    split.trees = std::move(*trees);
    rest = rest.drop_front();
  }
  for (; !rest.empty() && split.trees.size() < 2; rest = rest.drop_front()) {
    const auto tree = GitRepository::tree_of(rest.front());
    if (!tree) break;
    split.trees.push_back(*tree);
    split.names.push_back(revision_name(rest.front()));
  }
  split.paths = rest;
  return split;
}

}  // namespace

bool Version::is_library() const {
  if (snapshot) return snapshot->interfaces->front().library.has_value();
  return compiled.size() == 1 && is_shared_library(*compiled.front().bytes);
}

Expected<Both<Version>> versions_from_paths(const Words& words, const Words& spec_headers) {
  const char* usage =
      "name OLD and NEW, each a header, a folder, a library or a snapshot; or use --git";
  if (words.empty() || (words.size() == 1 && spec_headers.empty())) return fail(usage);
  if (words.size() <= 2)
    return both({{words[0]}}, {words.size() == 2 ? Words{words[1]} : spec_headers});
  // A snapshot stands against all the headers that it was made from.
  const std::ptrdiff_t old_count =
      is_header_name(words[0]) || is_folder(*Version().files, words[0]) ? std::ssize(words) - 1 : 1;
  auto versions = both({Words(words.begin(), words.begin() + old_count)},
                       {Words(words.begin() + old_count, words.end())});
  if (versions && !versions->left.snapshot && !versions->right.snapshot) return fail(usage);
  return versions;
}

Expected<Both<Version>> versions_from_flags(const Words& paths, const Both<Words>& flags) {
  if (paths.empty()) return fail("name the headers to read with both sets of flags");
  const auto version = [&](bool is_old) {
    const std::string own = llvm::join(flags.on(is_old), " ");
    return Version{.paths = paths,
                   .name = llvm::join(paths, ", ") + (own.empty() ? "" : " with " + own)};
  };
  auto versions = both(version(true), version(false));
  if (versions && (versions->left.snapshot || !versions->left.compiled.empty()))
    return fail("flags change only how headers are read, and '{0}' is none", paths.front());
  return versions;
}

Expected<Both<Version>> versions_from_git(const Words& typed, const Words& spec_headers,
                                          const Words& databases) {
  auto repository = GitRepository::open();
  if (!repository) return repository.takeError();
  auto words = split_git_words(typed);
  if (!words) return words.takeError();
  std::optional old_tree = words->trees.empty() ? GitRepository::tree_of("HEAD") : words->trees[0];
  // Before the first commit, everything is new.
  if (Error error = old_tree ? Error::success() : GitRepository::empty_tree().moveInto(old_tree))
    return error;
  for (const std::string& commands : databases) repository->share_database(commands);

  Version before{words->paths.empty() ? spec_headers : words->paths};
  if (before.paths.empty()) before.paths = {"."};
  Version after = before;
  before.files = repository->files_at(*old_tree);
  before.is_revision = true;
  before.name = words->names.empty() ? revision_name("HEAD") : words->names[0];
  after.is_revision = words->trees.size() == 2;
  after.name = after.is_revision ? words->names[1] : "the work tree";
  if (after.is_revision) {
    after.files = repository->files_at(words->trees[1]);
  } else if (Error error = repository->work_tree().moveInto(after.files)) {
    return error;
  }
  for (const std::string& path : before.paths) {
    if (!StringRef(path).contains('{') && !before.files->exists(path) &&
        !after.files->exists(path)) {
      return fail("'{0}' is neither a revision nor a path on either side", path);
    }
    if (!repository->has_history(path)) {
      return fail("'{0}' has no history: git ignores it, or it lies outside the repository", path);
    }
  }
  return both(std::move(before), std::move(after));
}

}  // namespace abiparity
