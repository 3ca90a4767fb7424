#include "input/git_repository.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/Path.h>

#include <filesystem>
#include <map>

#include "input/git_process.hpp"
#include "input/paths.hpp"

namespace abiparity {
namespace {

using llvm::ErrorOr;
using llvm::StringRef;
using llvm::sys::fs::file_type;
namespace vfs = llvm::vfs;

/// Absolute, and without links as far as it exists.
std::string resolved(const std::string& path) {
  std::error_code ignored;
  const std::string real =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  return real.size() > 1 ? StringRef(real).rtrim('/').str() : real;
}

class Listing : public vfs::detail::DirIterImpl {
 public:
  static vfs::directory_iterator of(std::vector<vfs::directory_entry> entries) {
    auto listing = std::make_shared<Listing>();
    listing->rest_ = std::move(entries);
    listing->advance();
    return {listing};
  }

  std::error_code increment() override {
    advance();
    return {};
  }

 private:
  void advance() { CurrentEntry = next_ < rest_.size() ? rest_[next_++] : vfs::directory_entry(); }

  std::vector<vfs::directory_entry> rest_;
  std::size_t next_ = 0;
};

class WorkTree : public vfs::ProxyFileSystem {
 public:
  explicit WorkTree(GitRepository repository)
      : ProxyFileSystem(vfs::getRealFileSystem()), repository_(std::move(repository)) {}

  vfs::directory_iterator dir_begin(const llvm::Twine& folder, std::error_code& error) override {
    const std::string real = resolved(folder.str());
    std::vector<vfs::directory_entry> entries;
    for (auto entry = ProxyFileSystem::dir_begin(folder, error);
         !error && entry != vfs::directory_iterator(); entry.increment(error)) {
      if (!repository_.ignores(join_path(real, llvm::sys::path::filename(entry->path())))) {
        entries.push_back(*entry);
      }
    }
    return Listing::of(std::move(entries));
  }

 private:
  const GitRepository repository_;
};

class MissingObject : public std::error_category {
 public:
  const char* name() const noexcept override { return "git"; }
  std::string message(int) const override {
    return "git does not have it at that revision; if it is a submodule, fetch it or --skip it";
  }
};
const MissingObject missing_object_category;
const std::error_code missing_object(1, missing_object_category);

/// The objects of one repository, each fetched when it is first needed.
class Objects {
 public:
  /// Empty for the repository around the working folder.
  explicit Objects(std::string git_folder) : git_folder_(std::move(git_folder)) {}

  std::optional<std::uint64_t> size_of(const std::string& id) {
    return ask(sizes_, "--batch-check", id);
  }

  std::optional<std::string> content_of(const std::string& id) {
    const auto size = ask(contents_, "--batch", id);
    auto content = size ? contents_->read(*size + 1) : std::nullopt;
    if (content) content->pop_back();
    return content;
  }

 private:
  std::optional<std::uint64_t> ask(std::unique_ptr<GitProcess>& git, const char* mode,
                                   const std::string& id) {
    // A worker process must not share its parent's line to git.
    if (git && !git->is_own()) llvm::BuryPointer(git.release());
    if (!git) {
      std::vector<std::string> arguments{"cat-file", text("{0}=%(objectsize)", mode)};
      if (!git_folder_.empty()) arguments.insert(arguments.begin(), {"--git-dir", git_folder_});
      git = llvm::expectedToStdOptional(GitProcess::start(arguments)).value_or(nullptr);
    }
    std::uint64_t size = 0;
    if (!git || !llvm::to_integer(git->ask(id), size, 10)) return std::nullopt;
    return size;
  }

  const std::string git_folder_;
  std::unique_ptr<GitProcess> sizes_;
  std::unique_ptr<GitProcess> contents_;
};

/// A file, folder or link of a revision.
struct Node {
  std::shared_ptr<Objects> objects;
  std::string id;
  file_type type = file_type::directory_file;
  llvm::sys::fs::UniqueID identity = vfs::getNextVirtualUniqueID();
  std::optional<std::uint64_t> size;
  std::optional<std::string> content;
  std::map<std::string, Node> children;
};

/// Where a path leads once its links are followed.
struct Place {
  std::string path;
  /// Null for what is read from the disk.
  Node* node = nullptr;
};

class RevisionFile : public vfs::File {
 public:
  RevisionFile(vfs::Status status, StringRef content)
      : status_(std::move(status)), content_(content) {}

  ErrorOr<vfs::Status> status() override { return status_; }
  ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name, int64_t, bool,
                                                         bool) override {
    return llvm::MemoryBuffer::getMemBufferCopy(content_, name);
  }
  std::error_code close() override { return {}; }

 private:
  vfs::Status status_;
  StringRef content_;
};

class Revision : public vfs::ProxyFileSystem {
 public:
  Revision(GitRepository repository, const std::string& tree)
      : ProxyFileSystem(vfs::getRealFileSystem()),
        repository_(std::move(repository)),
        here_(resolved(".")),
        id_bytes_(tree.size() / 2),
        top_{.objects = std::make_shared<Objects>(""), .id = tree} {}

  /// Adds a file that is in no tree.
  void add(StringRef path, StringRef mode, StringRef id) {
    Node* node = &top_;
    for (const StringRef name : llvm::split(path, '/')) {
      // Its children are all known, so there is nothing to load.
      node->content = "";
      node = &node->children[name.str()];
      node->objects = top_.objects;
    }
    node->id = id;
    node->type = mode == "120000" ? file_type::symlink_file : file_type::regular_file;
  }

  bool exists(const llvm::Twine& path) override { return static_cast<bool>(status(path)); }

  ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    const auto place = find(path);
    if (!place) return place.getError();
    return place->node ? status_of(*place->node, path) : ProxyFileSystem::status(path);
  }

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    const auto place = find(path);
    if (!place) return place.getError();
    if (!place->node) return ProxyFileSystem::openFileForRead(path);
    if (place->node->type == file_type::directory_file) return std::errc::is_a_directory;
    if (!load(*place)) return missing_object;
    return std::make_unique<RevisionFile>(*status_of(*place->node, path), *place->node->content);
  }

  vfs::directory_iterator dir_begin(const llvm::Twine& folder, std::error_code& error) override {
    const auto place = find(folder);
    if (place && !place->node) return ProxyFileSystem::dir_begin(folder, error);
    error = !place ? place.getError() : load(*place) ? std::error_code() : missing_object;
    if (error) return {};
    std::vector<vfs::directory_entry> entries;
    for (const auto& [name, child] : place->node->children) {
      entries.emplace_back(join_path(folder.str(), name), child.type);
    }
    return Listing::of(std::move(entries));
  }

 private:
  static ErrorOr<vfs::Status> status_of(Node& node, const llvm::Twine& name) {
    if (node.type == file_type::directory_file) node.size = 0;
    if (!node.size) node.size = node.objects->size_of(node.id);
    if (!node.size) return missing_object;
    return vfs::Status(name, node.identity, {}, 0, 0, *node.size, node.type,
                       llvm::sys::fs::all_read);
  }

  bool load(const Place& place) const {
    Node& node = *place.node;
    if (node.content) return true;
    node.content = node.objects->content_of(node.id);
    if (!node.content) return false;
    node.size = node.content->size();
    // A tree is a run of "MODE NAME", a NUL, and an id in binary.
    for (StringRef rest = *node.content; node.type == file_type::directory_file && !rest.empty();) {
      const auto [label, tail] = rest.split('\0');
      const auto [mode, name] = label.split(' ');
      Node& child = node.children[name.str()];
      child.objects = node.objects;
      child.id = llvm::toHex(tail.take_front(id_bytes_), /*LowerCase=*/true);
      if (mode == "160000") {
        child.objects = std::make_shared<Objects>(join_path(place.path, name) + "/.git");
        child.id += "^{tree}";
      } else if (mode != "40000") {
        child.type = mode == "120000" ? file_type::symlink_file : file_type::regular_file;
      }
      rest = tail.substr(id_bytes_);
    }
    return true;
  }

  ErrorOr<Place> find(const llvm::Twine& path) {
    constexpr int kMostLinks = 40;
    int links_left = kMostLinks;
    const std::string typed = path.str();
    return follow(typed.starts_with('/') ? typed : join_path(here_, typed), links_left);
  }

  /// Step by step, since a link can lead into the repository or out of it, and the revision's
  /// links need not be the work tree's.
  ErrorOr<Place> follow(StringRef path, int& links_left) {
    path = path.rtrim('/');
    if (path.empty()) return Place{"/", repository_.top() == "/" ? &top_ : nullptr};
    if (const auto known = places_.find(path); known != places_.end()) return known->second;
    const auto [above, name] = path.rsplit('/');
    auto place = follow(above, links_left);
    if (place) place = step(*place, name, links_left);
    if (place) places_[path] = *place;
    return place;
  }

  ErrorOr<Place> step(const Place& folder, StringRef name, int& links_left) {
    if (name == ".") return folder;
    if (name == "..") return follow(llvm::sys::path::parent_path(folder.path), links_left);
    Place place{join_path(folder.path, name)};
    if (place.path == repository_.top()) return Place{place.path, &top_};
    if (folder.node) {
      if (!load(folder)) return missing_object;
      const auto child = folder.node->children.find(name.str());
      if (child != folder.node->children.end()) place.node = &child->second;
      if (!place.node && !repository_.ignores(place.path)) {
        return std::errc::no_such_file_or_directory;
      }
    }

    std::string link;
    if (!place.node) {
      std::error_code not_a_link;
      link = std::filesystem::read_symlink(place.path, not_a_link);
    } else if (place.node->type == file_type::symlink_file) {
      if (!load(place)) return missing_object;
      link = *place.node->content;
    }
    if (link.empty()) return place;
    if (--links_left < 0) return std::errc::too_many_symbolic_link_levels;
    return follow(link.starts_with('/') ? link : join_path(folder.path, link), links_left);
  }

  const GitRepository repository_;
  const std::string here_;
  const std::size_t id_bytes_;

  Node top_;
  llvm::StringMap<Place> places_;
};

Expected<std::string> line_from_git(const std::vector<std::string>& arguments) {
  auto output = GitProcess::output_of(arguments);
  if (output && output->ends_with('\n')) output->pop_back();
  return output;
}

}  // namespace

Expected<GitRepository> GitRepository::open() {
  auto top = line_from_git({"rev-parse", "--show-toplevel"});
  if (!top) return top.takeError();
  auto ignored = GitProcess::output_of({"ls-files", "-z", "--others", "--ignored", "--directory",
                                        "--exclude-standard", "--full-name", ":/"});
  if (!ignored) return ignored.takeError();
  GitRepository repository;
  repository.top_ = resolved(*top);
  for (const StringRef name : llvm::split(*ignored, '\0')) {
    if (!name.empty()) repository.ignored_.insert(join_path(repository.top_, name.rtrim('/')));
  }
  return repository;
}

std::optional<std::string> GitRepository::tree_of(const std::string& revision) {
  const auto id_of = [](const std::string& name) {
    return llvm::expectedToStdOptional(
        line_from_git({"rev-parse", "--verify", "--quiet", "--end-of-options", name}));
  };
  // In two steps, since ":/words" would take the suffix for more words.
  const auto id = id_of(revision);
  return id && llvm::all_of(*id, llvm::isHexDigit) ? id_of(*id + "^{tree}") : std::nullopt;
}

Expected<std::string> GitRepository::merge_base(const std::string& one, const std::string& other) {
  auto base = line_from_git({"merge-base", "--end-of-options", one, other});
  if (base) return base;
  llvm::consumeError(base.takeError());
  return fail("'{0}' and '{1}' have no common ancestor; a shallow clone may lack it", one, other);
}

void GitRepository::share_database(const std::string& path) {
  const bool is_its_folder = llvm::sys::fs::is_directory(path);
  ignored_.insert(resolved(is_its_folder ? join_path(path, "compile_commands.json") : path));
}

bool GitRepository::has_history(const std::string& path) const {
  const std::string real = resolved(path);
  for (StringRef step = real; !step.empty(); step = llvm::sys::path::parent_path(step)) {
    if (step == top_) return true;
    if (ignores(step)) break;
  }
  return false;
}

Expected<std::string> GitRepository::empty_tree() {
  return line_from_git({"hash-object", "-t", "tree", "/dev/null"});
}

Expected<std::vector<std::string>> GitRepository::changed_since(const std::string& tree) const {
  using Words = std::vector<std::string>;
  Words paths;
  for (const Words& command :
       {Words{"diff", "-z", "--name-only", "--no-renames", "--no-relative", tree, "--"},
        {"ls-files", "-z", "--others", "--exclude-standard", "--full-name", ":/"}}) {
    auto names = GitProcess::output_of(command);
    if (!names) return names.takeError();
    for (const StringRef name : llvm::split(*names, '\0')) {
      if (!name.empty()) paths.push_back(join_path(top_, name));
    }
  }
  return paths;
}

Expected<std::vector<std::string>> GitRepository::ignored_files() const {
  auto names = GitProcess::output_of(
      {"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--full-name", ":/"});
  if (!names) return names.takeError();
  std::vector<std::string> paths;
  for (const StringRef name : llvm::split(*names, '\0')) {
    if (!name.empty()) paths.push_back(join_path(top_, name));
  }
  return paths;
}

bool GitRepository::is_any_included(const std::vector<std::string>& files) {
  if (files.empty()) return false;
  std::vector<std::string> command{"grep", "-qI", "--untracked", "-F"};
  for (const std::string& file : files) {
    // Also as the value of a macro, or after -include in a makefile.
    const StringRef name = llvm::sys::path::filename(file);
    for (const char* form : {"\"{0}\"", "/{0}\"", "<{0}>", "/{0}>"})
      command.insert(command.end(), {"-e", text(form, name)});
    if (!name.ends_with(".c")) command.insert(command.end(), {"-e", name.str()});
  }
  command.insert(command.end(), {"--", ":/", ":/!*.md", ":/!*.rst", ":/!*.txt"});
  // It fails without a word where it finds nothing.
  auto found = GitProcess::output_of(command);
  return found || toString(found.takeError()) != "git grep failed";
}

Expected<FileSystemPtr> GitRepository::work_tree() const {
  const FileSystemPtr on_disk = llvm::makeIntrusiveRefCnt<WorkTree>(*this);
  auto is_sparse =
      line_from_git({"config", "--type=bool", "--default=false", "core.sparseCheckout"});
  if (!is_sparse) return is_sparse.takeError();
  if (*is_sparse != "true") return on_disk;

  auto index = GitProcess::output_of({"ls-files", "-z", "-t", "--stage", "--full-name", ":/"});
  if (!index) return index.takeError();
  auto nothing = empty_tree();
  if (!nothing) return nothing.takeError();
  const auto left_out = llvm::makeIntrusiveRefCnt<Revision>(*this, *nothing);
  // An entry is "TAG MODE ID STAGE", a tab, and the path.
  for (const StringRef entry : llvm::split(*index, '\0')) {
    const auto [details, path] = entry.split('\t');
    llvm::SmallVector<StringRef, 4> words;
    details.split(words, ' ');
    if (words[0] == "S" && words[1] != "160000") left_out->add(path, words[1], words[2]);
  }
  const auto both = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(left_out);
  both->pushOverlay(on_disk);
  return both;
}

FileSystemPtr GitRepository::files_at(const std::string& tree) const {
  return llvm::makeIntrusiveRefCnt<Revision>(*this, tree);
}

}  // namespace abiparity
