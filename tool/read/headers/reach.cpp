#include "read/headers/reach.hpp"

#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/Path.h>

#include <deque>
#include <map>

#include <llvm/ADT/SetVector.h>
#include "input/compile_flags.hpp"
#include "input/paths.hpp"
#include "input/source_cache.hpp"
#include "input/system_headers.hpp"
#include "read/headers/include_scan.hpp"
#include "read/headers/invocation.hpp"
#include "support/output_file.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;
using llvm::sys::fs::UniqueID;
/// One in the old version and one in the new.
using Paths = std::array<std::string, 2>;

struct Text {
  /// Null if it cannot be read.
  std::unique_ptr<llvm::MemoryBuffer> buffer;
  bool is_scanned = false;
  std::optional<std::vector<IncludedName>> includes;
};

/// A file in both versions, or a name that may stand for several files.
struct Node {
  bool differs = false;
  const Text* text = nullptr;
  std::vector<const Node*> includers;
};

/// The headers of one ABI that have the same flags, and so search the same folders.
struct Search {
  std::array<const HeaderSet*, 2> sets;
  std::vector<Paths> folders;
  /// Stands for what is included before every header.
  Node* prelude = nullptr;
  llvm::StringMap<Node*> names;
  llvm::StringMap<UniqueID> folder_ids;
  /// With the folders that hold it, since a link to a file has other neighbours.
  std::map<std::array<UniqueID, 4>, Node*> files;
};

}  // namespace

class Reach::Graph {
 public:
  Error add(const HeaderSet& before, const HeaderSet& after) {
    std::map<std::pair<Language, Flags>, Search> searches;
    llvm::StringMap<const Header*> old_headers;
    for (const Header& header : before.headers) old_headers[header.name] = &header;
    for (const Header& header : after.headers) {
      Node& node = header_node(header.name);
      const Header* old = old_headers.lookup(header.name);
      old_headers.erase(header.name);
      if (!old || old->flags != header.flags || before.flags != after.flags) {
        node.differs = true;
        continue;
      }
      const Language language = language_of(after, header);
      Search& search = searches[{language, header.flags}];
      if (Error error = search.prelude ? Error::success()
                                       : begin(search, {&before, &after}, language, header.flags)) {
        return error;
      }
      search.prelude->includers.push_back(&node);
      if (!link(search, {old->path, header.path}, node)) node.differs = true;
      while (!unscanned_.empty()) follow_includes(search, unscanned_.pop_back_val());
    }
    for (const StringRef name : old_headers.keys()) header_node(name.str()).differs = true;
    return refusal_.empty() ? Error::success() : fail("{0}", refusal_);
  }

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
    if (!std::exchange(text.is_scanned, true))
      text.includes = scan_includes(text.buffer->getBuffer());
    file.node->differs |= !text.includes;
    if (!text.includes) return;
    for (const IncludedName& name : *text.includes)
      link_name(search, name, file.folder, *file.node);
  }

  void link_name(Search& search, const IncludedName& included, const Paths& beside,
                 Node& includer) {
    const std::string& name = included.name;
    const auto link_in = [&](const Paths& folder, Node& from) {
      link(search, {join_path(folder[0], name), join_path(folder[1], name)}, from);
    };
    if (name.starts_with('/')) {
      link(search, {name, name}, includer);
      return;
    }
    if (included.is_quoted) link_in(beside, includer);
    Node*& searched = search.names[name];
    if (!searched) {
      searched = &nodes_.emplace_back();
      for (const Paths& folder : search.folders) link_in(folder, *searched);
    }
    searched->includers.push_back(&includer);
  }

  /// False if neither version has the file.
  bool link(Search& search, const Paths& paths, Node& includer) {
    std::array<Text*, 2> texts{};
    std::array<UniqueID, 4> key{};
    Paths folder;
    for (std::size_t side = 0; side < 2; ++side) {
      const HeaderSet& set = *search.sets[side];
      if (set.hides(paths[side])) continue;
      const auto status = set.files->status(paths[side]);
      if (status ? status->isDirectory()
                 : status.getError() == std::errc::no_such_file_or_directory ||
                       status.getError() == std::errc::not_a_directory) {
        continue;
      }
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
      node = &nodes_.emplace_back(Node{.differs = !are_equal(texts[0], texts[1])});
      if (!node->differs) {
        node->text = texts[1];
        unscanned_.push_back({node, texts[1], std::move(folder)});
      }
    }
    node->includers.push_back(&includer);
    return true;
  }

  static bool are_equal(const Text* one, const Text* other) {
    return one && other && one->buffer && other->buffer &&
           (one == other || one->buffer->getBuffer() == other->buffer->getBuffer());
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

  std::deque<Node> nodes_;
  std::map<std::string, Node*> headers_;
  std::map<UniqueID, Text> texts_;
  llvm::SmallVector<Unscanned, 0> unscanned_;
  std::string refusal_;
};

Reach::Reach() : graph_(std::make_unique<Graph>()) {}
Reach::Reach(Reach&&) noexcept = default;
Reach& Reach::operator=(Reach&&) noexcept = default;
Reach::~Reach() = default;

Expected<Reach> Reach::between(llvm::ArrayRef<SidePtr> before, llvm::ArrayRef<SidePtr> after) {
  Reach reach;
  for (const auto& [old_side, new_side] : llvm::zip_equal(before, after)) {
    auto old_set = find_headers(*old_side);
    if (!old_set) return old_set.takeError();
    auto new_set = find_headers(*new_side);
    if (!new_set) return new_set.takeError();
    if (Error error = reach.graph_->add(*old_set, *new_set)) return error;
  }
  return reach;
}

Expected<Reach> Reach::between(const HeaderSet& before, const HeaderSet& after) {
  Reach reach;
  if (Error error = reach.graph_->add(before, after)) return error;
  return reach;
}

std::set<std::string> Reach::all() const {
  return graph_->headers_above([](const Node&) { return true; });
}

std::set<std::string> Reach::reached() const {
  return graph_->headers_above([](const Node& node) { return node.differs; });
}

std::set<std::string> Reach::mentioning(const llvm::StringSet<>& identifiers) const {
  if (identifiers.empty()) return {};
  llvm::DenseMap<const Text*, bool> answers;
  return graph_->headers_above([&](const Node& node) {
    if (!node.text) return false;
    const auto [answer, is_new] = answers.try_emplace(node.text);
    if (is_new) answer->second = mentions(node.text->buffer->getBuffer(), identifiers);
    return answer->second;
  });
}

}  // namespace abiparity
