#include "read/headers/reach.hpp"

#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/Path.h>

#include <deque>
#include <map>

#include <llvm/ADT/SetVector.h>
#include "input/compile_flags.hpp"
#include "input/include_scan.hpp"
#include "input/paths.hpp"
#include "input/source_cache.hpp"
#include "input/system_headers.hpp"
#include "read/headers/changed_names.hpp"
#include "read/headers/invocation.hpp"
#include "read/headers/providers.hpp"
#include "support/output_file.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;
using llvm::sys::fs::UniqueID;
/// One in the old version and one in the new.
using Paths = std::array<std::string, 2>;

struct Text {
  /// Null if it cannot be read. Two that have been found equal share one.
  std::shared_ptr<const llvm::MemoryBuffer> buffer;
  bool is_scanned = false;
  IncludeScan scan;
};

/// A file in both versions, or a name that may stand for several files.
struct Node {
  bool differs = false;
  const Text* text = nullptr;
  std::vector<const Node*> includers;
  /// For a name: some folder has such a file.
  bool is_found = false;
  /// For a file: it is the user's, and may lean on others of its tree.
  bool may_lean = false;
};

bool is_missing(std::error_code error) {
  return error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory;
}

/// The headers of one ABI that have the same flags, and so search the same folders.
struct Search {
  std::array<const HeaderSet*, 2> sets;
  std::vector<Paths> folders;
  /// Stands for what is included before every header.
  Node* prelude = nullptr;
  llvm::StringMap<Node*> names;
  llvm::StringMap<UniqueID> folder_ids;
  llvm::StringSet<> provider_folders;
  /// The folders of the headers whose providers have been linked.
  llvm::StringSet<> served_folders;
  /// A file that git knows nothing of may have gone from one of `folders`.
  bool may_have_lost_files = false;
  /// With the folders that hold it, since a link to a file has other neighbours.
  std::map<std::array<UniqueID, 4>, Node*> files;
  llvm::StringMap<std::vector<const Paths*>> holders;

  /// Most of `folders` lack a name's subfolder, which spares the search for each file in it.
  const std::vector<const Paths*>& folders_with(StringRef subfolder) {
    const auto [found, is_new] = holders.try_emplace(subfolder);
    if (!is_new) return found->second;
    for (const Paths& folder : folders) {
      const auto lacks = [&](std::size_t side) {
        return is_missing(sets[side]->files->status(join_path(folder[side], subfolder)).getError());
      };
      if (subfolder.empty() || !lacks(0) || !lacks(1)) found->second.push_back(&folder);
    }
    return found->second;
  }
};

}  // namespace

class Reach::Graph {
 public:
  explicit Graph(const History* history) : history_(history) {}

  Error add(const HeaderSet& before, const HeaderSet& after) {
    has_lost_a_path |= before.unchecked != after.unchecked;
    // Such a name is an open option in one version alone.
    std::vector<std::string> opened;
    std::ranges::set_symmetric_difference(before.defined_by_sources, after.defined_by_sources,
                                          std::back_inserter(opened));
    changed_names_.insert(opened.begin(), opened.end());
    std::map<std::pair<Language, Flags>, Search> searches;
    llvm::StringMap<const Header*> old_headers;
    for (const Header& header : before.headers) old_headers[header.name] = &header;
    for (const Header& header : after.headers) {
      Node& node = header_node(header.name);
      const Header* old = old_headers.lookup(header.name);
      old_headers.erase(header.name);
      node.differs |= !old || old->flags != header.flags || before.flags != after.flags ||
                      old->other_commands != header.other_commands ||
                      old->has_includer != header.has_includer;
      std::vector<const Flags*> commands{&header.flags};
      for (const HeaderCommand& command : header.other_commands) commands.push_back(&command.flags);
      for (const Flags* flags : commands) {
        const Language language = language_of(after, header.path, *flags);
        Search& search = searches[{language, *flags}];
        if (Error error = search.prelude ? Error::success()
                                         : begin(search, {&before, &after}, language, *flags)) {
          return error;
        }
        search.prelude->includers.push_back(&node);
        if (!link(search, {old ? old->path : "", header.path}, node)) node.differs = true;
        if (old && search.served_folders.insert(llvm::sys::path::parent_path(header.path)).second)
          link_providers(search, {provider_folders(before, *old), provider_folders(after, header)});
        while (!unscanned_.empty()) follow_includes(search, unscanned_.pop_back_val());
      }
    }
    for (const auto& [name, old] : old_headers) {
      header_node(name.str()).differs = true;
      if (const auto file = before.files->getBufferForFile(old->path))
        add_changed_names((*file)->getBuffer(), "", changed_names_);
    }
    return refusal_.empty() ? Error::success() : fail("{0}", refusal_);
  }

  /// Marks the files that use a changed name, until no more names change.
  void follow_changed_names() {
    std::map<const Text*, std::vector<Node*>> leaning;
    for (Node& node : nodes_) {
      if (node.may_lean && node.text) leaning[node.text].push_back(&node);
    }
    for (llvm::StringSet<> fresh = changed_names_; !fresh.empty();) {
      llvm::StringSet<> more;
      for (const auto& [text, nodes] : leaning) {
        if (!follow_names(text->buffer->getBuffer(), fresh, more)) continue;
        for (Node* node : nodes) node->differs = true;
      }
      fresh.clear();
      for (const StringRef name : more.keys()) {
        if (changed_names_.insert(name).second) fresh.insert(name);
      }
    }
  }

  std::set<std::string> changed_files;
  bool has_lost_a_path = false;

  /// The headers that are, or could include, a node that is picked.
  std::set<std::string> headers_above(llvm::function_ref<bool(const Node&)> is_picked) const {
    llvm::SetVector<const Node*> above;
    for (const Node& node : nodes_) {
      if (is_picked(node)) above.insert(&node);
    }
    for (std::size_t next = 0; next < above.size(); ++next)
      above.insert(above[next]->includers.begin(), above[next]->includers.end());
    std::set<std::string> names;
    for (const auto& [name, node] : headers_) {
      if (above.contains(node)) names.insert(names.end(), name);
    }
    return names;
  }

 private:
  struct Unscanned {
    Node* node;
    Text* text;
    Paths folder;
  };

  /// They serve headers without being included. See providers.hpp.
  void link_providers(Search& search, const std::array<std::vector<std::string>, 2>& folders) {
    for (const auto& [old, now] : llvm::zip(folders[0], folders[1])) {
      if (!search.provider_folders.insert(now).second) continue;
      std::set<std::string> names;
      for (const auto& [set, folder] : llvm::zip(search.sets, Paths{old, now})) {
        std::error_code error;
        for (auto file = set->files->dir_begin(folder, error);
             !error && file != llvm::vfs::directory_iterator(); file.increment(error)) {
          if (is_header_name(file->path())) names.emplace(llvm::sys::path::filename(file->path()));
        }
      }
      for (const std::string& name : names)
        link(search, {join_path(old, name), join_path(now, name)}, unused_);
    }
  }

  Node& header_node(const std::string& name) {
    Node*& node = headers_[name];
    if (!node) node = &nodes_.emplace_back();
    return *node;
  }

  /// Asks Clang's driver for the folders, so that every spelling of a flag counts.
  Error begin(Search& search, std::array<const HeaderSet*, 2> sets, Language language,
              const Flags& flags) {
    search.sets = sets;
    Node& prelude = *(search.prelude = &nodes_.emplace_back());
    std::array<std::vector<std::string>, 2> folders;
    std::vector<std::string> forced;
    for (const auto [set, list] : llvm::zip(sets, folders)) {
      auto invocation = make_invocation(*set, language, flags);
      if (!invocation) return invocation.takeError();
      for (const auto& entry : (*invocation)->getHeaderSearchOpts().UserEntries)
        list.push_back(absolute_path(*set->files, entry.Path));
      // A header that fails as C may be read as C++.
      llvm::append_range(list, set->cxx_folders);
      forced = (*invocation)->getPreprocessorOpts().Includes;
      llvm::append_range(forced, (*invocation)->getPreprocessorOpts().MacroIncludes);
    }
    prelude.differs = folders[0].size() != folders[1].size();
    for (const auto [old, now] : llvm::zip(folders[0], folders[1]))
      search.folders.push_back({old, now});
    search.may_have_lost_files = history_ && !llvm::all_of(folders[1], [&](const std::string& it) {
                                   return history_->knows(it) && sets[1]->files->exists(it);
                                 });

    for (const char* name : {"prelude.h", "libc_prelude.h"})
      forced.push_back(join_path(resource_folder, name));
    forced.emplace_back("linux/ioctl.h");
    const Paths here{absolute_path(*sets[0]->files, "."), absolute_path(*sets[1]->files, ".")};
    for (const std::string& name : forced)
      link_name(search, {name, /*is_quoted=*/true}, here, prelude);
    return Error::success();
  }

  void follow_includes(Search& search, const Unscanned& file) {
    Text& text = *file.text;
    if (!std::exchange(text.is_scanned, true)) text.scan = scan_includes(text.buffer->getBuffer());
    file.node->differs |= !text.scan.is_whole;
    for (const IncludedName& name : text.scan.includes) {
      if (link_name(search, name, file.folder, *file.node) || !history_) continue;
      // It may be a generated file that was there before.
      file.node->differs |=
          (name.is_quoted || search.may_have_lost_files) && !history_->is_installed(file.folder[1]);
    }
  }

  /// Whether either version has such a file.
  bool link_name(Search& search, const IncludedName& included, const Paths& beside,
                 Node& includer) {
    const std::string& name = included.name;
    const auto link_in = [&](const Paths& folder, Node& from) {
      return link(search, {join_path(folder[0], name), join_path(folder[1], name)}, from);
    };
    if (name.starts_with('/')) return link(search, {name, name}, includer);
    const bool is_beside = included.is_quoted && link_in(beside, includer);
    Node*& searched = search.names[name];
    if (!searched) {
      searched = &nodes_.emplace_back();
      for (const Paths* folder : search.folders_with(llvm::sys::path::parent_path(name)))
        searched->is_found |= link_in(*folder, *searched);
    }
    searched->includers.push_back(&includer);
    return is_beside || searched->is_found;
  }

  /// False if neither version has the file.
  bool link(Search& search, const Paths& paths, Node& includer) {
    std::array<Text*, 2> texts{};
    std::array<UniqueID, 4> key{};
    Paths folder;
    for (std::size_t side = 0; side < 2; ++side) {
      const HeaderSet& set = *search.sets[side];
      if (paths[side].empty() || set.hides(paths[side])) continue;
      const auto status = set.files->status(paths[side]);
      if (status ? status->isDirectory() : is_missing(status.getError())) continue;
      if (!status) return includer.differs = true;
      texts[side] = &text_of(*set.files, paths[side], *status);
      folder[side] = llvm::sys::path::parent_path(paths[side]);
      key[side] = status->getUniqueID();
      const auto [id, is_new] = search.folder_ids.try_emplace(std::to_string(side) + folder[side]);
      if (is_new) {
        if (const auto above = set.files->status(folder[side])) id->second = above->getUniqueID();
      }
      key[2 + side] = id->second;
    }
    if (!texts[0] && !texts[1]) return false;

    Node*& node = search.files[key];
    if (!node) {
      const bool is_known = !history_ || history_->knows(paths[1]);
      const Root* root = search.sets[1]->root_of(paths[1]);
      node = &nodes_.emplace_back(
          Node{.differs = !is_known || !are_equal(texts[0], texts[1]),
               .may_lean = !paths[1].starts_with(resource_folder) &&
                           (!root || root->kind != Root::Kind::System || search.sets[1]->system)});
      if (node->differs) note_change(paths[1], is_known ? texts[0] : nullptr, texts[1]);
      // What a changed file includes may be all that holds one of the names.
      if (texts[0] && texts[1] && texts[1]->buffer) {
        node->text = texts[1];
        unscanned_.push_back({node, texts[1], std::move(folder)});
      }
    }
    node->includers.push_back(&includer);
    return true;
  }

  void note_change(const std::string& path, const Text* before, const Text* after) {
    changed_files.insert(absolute_path(*llvm::vfs::getRealFileSystem(), path));
    const auto content = [](const Text* it) {
      return it && it->buffer ? it->buffer->getBuffer() : "";
    };
    if (compared_.emplace(before, after).second)
      add_changed_names(content(before), content(after), changed_names_);
  }

  static bool are_equal(Text* one, const Text* other) {
    if (!one || !other || !one->buffer || !other->buffer) return false;
    if (one->buffer != other->buffer && one->buffer->getBuffer() == other->buffer->getBuffer())
      one->buffer = other->buffer;
    return one->buffer == other->buffer;
  }

  Text& text_of(llvm::vfs::FileSystem& files, const std::string& path,
                const llvm::vfs::Status& status) {
    const auto [known, is_new] = texts_.try_emplace(status.getUniqueID());
    Text& text = known->second;
    if (!is_new || !status.isRegularFile() || status.getSize() > max_file_bytes) return text;
    if (Error error = refuse_output(status.getUniqueID(), path))
      refusal_ = toString(std::move(error));
    if (auto file = files.getBufferForFile(path, -1, true, /*IsVolatile=*/true))
      text.buffer = std::move(*file);
    return text;
  }

  const History* history_;
  llvm::StringSet<> changed_names_;
  std::set<std::pair<const Text*, const Text*>> compared_;
  /// Stands for the includer of what nothing includes.
  Node unused_;
  std::deque<Node> nodes_;
  std::map<std::string, Node*> headers_;
  std::map<UniqueID, Text> texts_;
  llvm::SmallVector<Unscanned, 0> unscanned_;
  std::string refusal_;
};

Reach::Reach(const History* history) : graph_(std::make_unique<Graph>(history)) {}
Reach::Reach(Reach&&) noexcept = default;
Reach& Reach::operator=(Reach&&) noexcept = default;
Reach::~Reach() = default;

Expected<Reach> Reach::between(llvm::ArrayRef<SidePtr> before, llvm::ArrayRef<SidePtr> after,
                               const History* history) {
  Reach reach(history);
  for (const auto& [old_side, new_side] : llvm::zip_equal(before, after)) {
    auto old_set = find_headers(*old_side);
    if (!old_set) return old_set.takeError();
    auto new_set = find_headers(*new_side);
    if (!new_set) return new_set.takeError();
    if (Error error = reach.graph_->add(*old_set, *new_set)) return error;
  }
  reach.graph_->follow_changed_names();
  return reach;
}

Expected<Reach> Reach::between(const HeaderSet& before, const HeaderSet& after,
                               const History* history) {
  Reach reach(history);
  if (Error error = reach.graph_->add(before, after)) return error;
  return reach;
}

const std::set<std::string>& Reach::changed_files() const { return graph_->changed_files; }

bool Reach::has_lost_a_path() const { return graph_->has_lost_a_path; }

std::set<std::string> Reach::all() const {
  return graph_->headers_above([](const Node&) { return true; });
}

std::set<std::string> Reach::reached() const {
  return graph_->headers_above([](const Node& node) { return node.differs; });
}

std::set<std::string> Reach::mentioning(const llvm::StringSet<>& identifiers, bool only_own) const {
  if (identifiers.empty()) return {};
  llvm::DenseMap<const Text*, bool> answers;
  return graph_->headers_above([&](const Node& node) {
    if (!node.text || (only_own && !node.may_lean)) return false;
    const auto [answer, is_new] = answers.try_emplace(node.text);
    if (is_new) answer->second = mentions(node.text->buffer->getBuffer(), identifiers);
    return answer->second;
  });
}

}  // namespace abiparity
