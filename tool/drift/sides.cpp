#include "drift/sides.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include <algorithm>
#include <map>
#include <set>

#include "extract/extract.hpp"
#include "input/git_repository.hpp"
#include "input/header_set.hpp"
#include "input/kernel_tree.hpp"
#include "input/paths.hpp"
#include "snapshot/snapshot.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;
using Words = std::vector<std::string>;

/// A file is a snapshot by its name or by its first character. So is a pipe: headers come from
/// regular files alone.
Expected<Side> side_of(Request request) {
  Side side{.request = std::move(request)};
  if (side.request.paths.size() != 1) return side;
  const std::string& path = side.request.paths.front();
  llvm::vfs::FileSystem& files = *side.request.files;
  const bool named_json = StringRef(path).ends_with_insensitive(".json");
  const auto status = files.status(path);
  const bool is_pipe = status && status->getType() == llvm::sys::fs::file_type::fifo_file;
  const bool may_be_either = status && status->isRegularFile() && !is_header_name(path);
  if (!named_json && !is_pipe && !may_be_either) return side;

  const auto file = files.getBufferForFile(path, -1, false, /*IsVolatile=*/true);
  if (!file) return fail("cannot read '{0}': {1}", path, file.getError().message());
  const StringRef content = (*file)->getBuffer();
  if (is_pipe && !content.empty() && !starts_like_snapshot(content)) {
    return fail("'{0}' is a pipe, which can hold a snapshot but not a header", path);
  }
  // An empty file is what an interrupted `dump > FILE` leaves.
  if (!named_json && !content.empty() && !starts_like_snapshot(content)) return side;
  auto snapshot = parse_snapshot(content, path);
  if (!snapshot) return snapshot.takeError();
  side.snapshot_path = path;
  side.snapshot = std::move(*snapshot);
  return side;
}

Expected<Sides> sides_of(Request before, Request after, bool share_paths) {
  auto old_side = side_of(std::move(before));
  if (!old_side) return old_side.takeError();
  auto new_side = side_of(std::move(after));
  if (!new_side) return new_side.takeError();
  return Sides{std::move(*old_side), std::move(*new_side), share_paths};
}

Expected<Words> trees_of_range(StringRef range) {
  const bool from_base = range.contains("...");
  const auto [left, right] = range.split(from_base ? "..." : "..");
  Words ends{left.empty() ? "HEAD" : left.str(), right.empty() ? "HEAD" : right.str()};
  Words trees;
  for (const std::string& end : ends) {
    const auto tree = GitRepository::tree_of(end);
    if (!tree) return fail("'{0}' is not a revision; a shallow clone may lack it", end);
    trees.push_back(*tree);
  }
  if (from_base) {
    auto base = GitRepository::merge_base(ends[0], ends[1]);
    if (!base) return base.takeError();
    trees[0] = GitRepository::tree_of(*base).value_or("");
  }
  return trees;
}

struct GitWords {
  Words trees;
  Words paths;
};

Expected<GitWords> split_git_words(const Words& words) {
  GitWords split;
  llvm::ArrayRef rest = words;
  if (!rest.empty() && StringRef(rest.front()).contains("..") &&
      !llvm::is_contained(llvm::split(rest.front(), '/'), "..")) {
    auto trees = trees_of_range(rest.front());
    if (!trees) return trees.takeError();
    split.trees = std::move(*trees);
    rest = rest.drop_front();
  }
  for (; !rest.empty() && split.trees.size() < 2; rest = rest.drop_front()) {
    const auto tree = GitRepository::tree_of(rest.front());
    if (!tree) break;
    split.trees.push_back(*tree);
  }
  split.paths = rest;
  return split;
}

Expected<std::vector<Interface>> read_side(Side& side, const std::vector<const Abi*>& abis) {
  if (side.snapshot_path.empty()) return extract(side.request, abis);
  auto is_skipped = skip_filter(side.request.skip);
  if (!is_skipped) return is_skipped.takeError();
  std::vector<Interface> interfaces;
  for (const Abi* abi : abis) {
    const auto found = std::ranges::find(side.snapshot, abi, &Interface::abi);
    if (found == side.snapshot.end()) {
      interfaces.push_back(
          {.abi = abi,
           .unchecked = {{side.snapshot_path, abi->name, "the snapshot does not hold this ABI"}}});
      continue;
    }
    Interface& interface = interfaces.emplace_back(std::move(*found));
    std::erase_if(interface.units, [&](const Unit& unit) { return (*is_skipped)(unit.header); });
    std::erase_if(interface.unchecked, [&](const Unchecked& u) { return (*is_skipped)(u.file); });
  }
  return interfaces;
}

/// Drops the complaints about paths that only this side lacks.
void accept_absent_paths(Interface& interface, const std::vector<Unchecked>& other_side) {
  const std::string absent = std::make_error_code(std::errc::no_such_file_or_directory).message();
  std::erase_if(interface.unchecked, [&](const Unchecked& entry) {
    return (entry.reason == absent || entry.reason == no_headers_reason) &&
           std::ranges::find(other_side, entry.file, &Unchecked::file) == other_side.end();
  });
}

/// The text of each header that did not parse, by name, if the side is a whole Linux tree.
std::map<std::string, std::string> unparsed_kernel_headers(const Request& request,
                                                           const Interface& interface) {
  std::map<std::string, std::string> texts;
  if (interface.unchecked.empty() || request.system || request.paths.size() != 1) return texts;
  const std::string path = absolute_path(*request.files, request.paths.front());
  if (kernel_tree_of(*request.files, path) != path) return texts;
  const std::string own = text("{0}/arch/{1}/include/uapi", path, interface.abi->arch);
  const auto test_list = request.files->getBufferForFile(path + "/usr/include/Makefile");
  if (!test_list) return texts;
  for (const Unchecked& entry : interface.unchecked) {
    const auto is_listed = [&](StringRef pattern) {
      return (*test_list)->getBuffer().contains(text("no-header-test += {0}\n", pattern));
    };
    if (!is_listed(entry.file) && !is_listed(text("{0}/%", StringRef(entry.file).split('/').first)))
      continue;
    for (const std::string& folder : {path + "/include/uapi", own}) {
      const auto file = request.files->getBufferForFile(join_path(folder, entry.file));
      if (file) texts[entry.file] = (*file)->getBuffer();
    }
  }
  return texts;
}

/// Linux lists a few headers as unfit to compile alone. One whose text is the same on both sides
/// has no change of its own, and whatever it includes is compared with the rest of the tree.
void accept_unchanged_kernel_headers(const Sides& sides, Interface& before, Interface& after) {
  const auto old_texts = unparsed_kernel_headers(sides.before.request, before);
  const auto new_texts = unparsed_kernel_headers(sides.after.request, after);
  for (Interface* interface : {&before, &after}) {
    std::erase_if(interface->unchecked, [&](const Unchecked& entry) {
      return old_texts.contains(entry.file) && new_texts.contains(entry.file) &&
             old_texts.at(entry.file) == new_texts.at(entry.file);
    });
  }
}

void name_side(Interface& interface, const char* side, const std::vector<Unchecked>& other_side) {
  const std::set<Unchecked> shared(other_side.begin(), other_side.end());
  for (Unchecked& entry : interface.unchecked) {
    if (!shared.contains(entry)) entry.reason = text("on the {0} side: {1}", side, entry.reason);
  }
}

}  // namespace

Expected<Sides> sides_from_paths(const Words& words, const Request& request) {
  if (words.empty() || words.size() > 2 || (words.size() == 1 && request.paths.empty())) {
    return fail("name OLD and NEW, each a header, a folder or a snapshot; or use --git");
  }
  Request before = request;
  Request after = request;
  before.paths = {words[0]};
  if (words.size() == 2) after.paths = {words[1]};
  return sides_of(std::move(before), std::move(after), /*share_paths=*/false);
}

Expected<Sides> sides_from_git(const Words& typed, const Request& request) {
  if (request.system) return fail("--git reads the repository's headers, not the system's");
  auto repository = GitRepository::open();
  if (!repository) return repository.takeError();
  auto words = split_git_words(typed);
  if (!words) return words.takeError();
  const auto old_tree = words->trees.empty() ? GitRepository::tree_of("HEAD") : words->trees[0];
  if (!old_tree) return fail("the repository has no commit to compare with");
  if (const std::string& commands = request.compile_commands; !commands.empty()) {
    const bool is_its_folder = llvm::sys::fs::is_directory(commands);
    repository->share(is_its_folder ? join_path(commands, "compile_commands.json") : commands);
  }

  Request before = request;
  if (!words->paths.empty()) before.paths = words->paths;
  if (before.paths.empty()) before.paths = {"."};
  Request after = before;
  before.files = repository->files_at(*old_tree);
  after.files =
      words->trees.size() == 2 ? repository->files_at(words->trees[1]) : repository->work_tree();
  for (const std::string& path : before.paths) {
    if (!StringRef(path).contains('{') && !before.files->exists(path) &&
        !after.files->exists(path)) {
      return fail("'{0}' is neither a revision nor a path on either side", path);
    }
    if (!repository->has_history(path)) {
      return fail("'{0}' has no history: git ignores it, or it lies outside the repository", path);
    }
  }
  return sides_of(std::move(before), std::move(after), /*share_paths=*/true);
}

Words snapshot_abis(const Sides& sides) {
  std::set<const Abi*> abis;
  for (const Side* side : {&sides.before, &sides.after}) {
    for (const Interface& interface : side->snapshot) abis.insert(interface.abi);
  }
  Words names;
  for (const Abi* abi : abis) names.push_back(abi->name);
  return names;
}

Expected<Versions> read_sides(Sides sides, const std::vector<const Abi*>& abis) {
  auto before = read_side(sides.before, abis);
  if (!before) return before.takeError();
  auto after = read_side(sides.after, abis);
  if (!after) return after.takeError();
  for (auto [old_side, new_side] : llvm::zip_equal(*before, *after)) {
    accept_unchanged_kernel_headers(sides, old_side, new_side);
    const std::vector<Unchecked> old_unchecked = old_side.unchecked;
    const std::vector<Unchecked> new_unchecked = new_side.unchecked;
    if (sides.share_paths) {
      accept_absent_paths(old_side, new_unchecked);
      accept_absent_paths(new_side, old_unchecked);
    }
    name_side(old_side, "old", new_unchecked);
    name_side(new_side, "new", old_unchecked);
  }
  return Versions{std::move(*before), std::move(*after)};
}

}  // namespace abiparity
