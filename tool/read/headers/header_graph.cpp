#include "read/headers/header_graph.hpp"

#include <llvm/ADT/StringMap.h>

#include "input/nearby_folders.hpp"
#include "input/source_cache.hpp"
#include "lex/tokens.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

class NodeScanner {
 public:
  using OnInclude =
      llvm::function_ref<void(StringRef name, bool is_quoted, bool is_plain, bool is_sure)>;

  NodeScanner(StringRef content, HeaderNode& node) : tokens_(content), node_(node) {}

  void run(OnInclude on_include) {
    const std::vector<Directive>& lines = tokens_.directives();
    std::size_t next = 0;
    for (const auto& [index, line] : llvm::enumerate(lines)) {
      scan_code({next, line.begin});
      next = line.end;
      const StringRef name = line.name;
      if (name.starts_with("if") || name.starts_with("elif")) {
        const bool is_followed = index + 1 < lines.size() && lines[index + 1].begin == line.end;
        scan_condition(line, is_followed && lines[index + 1].name == "error");
      } else if (name == "endif" && !about_cxx_.empty()) {
        about_cxx_.pop_back();
      } else if (name == "define") {
        node_.defined.insert(word(line.begin + 2));
        if (index == 1 && lines[0].name.starts_with("if") && line.end - line.begin <= 4 &&
            tokens_.contains(lines[0], word(line.begin + 2))) {
          node_.guard = word(line.begin + 2);
        }
      } else if (name == "include") {
        scan_include(line, on_include);
      } else if (name == "undef") {
        node_.defined.insert(word(line.begin + 2));
      } else if (name == "pragma" && word(line.begin + 2) == "pack") {
        node_.leaves_packing = word(line.begin + 4) != ")" && word(line.begin + 4) != "pop";
      } else if (name == "error") {
        node_.always_refuses |= is_sure();
      }
    }
    scan_code({next, tokens_.size()});
  }

 private:
  StringRef word(std::size_t index) const { return tokens_[index].text; }
  bool is_sure() const { return about_cxx_.size() == (node_.guard.empty() ? 0 : 1); }
  bool is_plain() const { return !llvm::is_contained(about_cxx_, true); }

  void scan_condition(const Directive& line, bool leads_to_error) {
    if (line.name.starts_with("if") || about_cxx_.empty()) about_cxx_.push_back(false);
    for (std::size_t index = line.begin + 2; index < line.end; ++index) {
      if (!tokens_[index].is_word() || word(index) == "defined") continue;
      node_.tested.insert(word(index));
      about_cxx_.back() |=
          word(index).contains_insensitive("cplusplus") || word(index).contains("CXX");
    }
    if (!leads_to_error) return;
    std::size_t at = line.begin + 2;
    if (line.name != "ifndef") {
      if (word(at) != "!" || word(at + 1) != "defined") return;
      at += word(at + 2) == "(" ? 3 : 2;
    }
    if (word(at) == "__cplusplus") {
      node_.has_cxx = true;
    } else {
      node_.demands.push_back(word(at).str());
    }
  }

  void scan_include(const Directive& line, OnInclude on_include) {
    if (line.end < line.begin + 3) return;
    const StringRef written = tokens_.text_of({line.begin + 2, line.end});
    const bool is_quoted = written.starts_with('"');
    if (!is_quoted && !written.starts_with('<')) return;
    const StringRef name = written.drop_front().split(is_quoted ? '"' : '>').first;
    node_.has_cxx |= is_plain() && !name.contains('.');
    on_include(name, is_quoted, is_plain(), is_sure());
  }

  void scan_code(TokenRange range) {
    for (std::size_t index = range.begin; index < range.end; ++index) {
      const StringRef now = word(index);
      const StringRef next = word(index + 1);
      if (now == "{" || now == "}") depth_ += now == "{" ? 1 : -1;
      // Parentheses also close a callback's type, an assertion and a record's attribute.
      if (now == ";") may_be_prototype_ = true;
      if (now == "typedef" || now == "}" || now.ends_with("tatic_assert"))
        may_be_prototype_ = false;
      node_.declares_functions |= (now == "extern" && next.starts_with('"')) ||
                                  (now == ")" && next == ";" && depth_ == 0 && may_be_prototype_);
      if (!is_plain() || node_.has_cxx) continue;
      node_.has_cxx = (now == "template" && next == "<") ||
                      (now == "std" && next.starts_with(":")) ||
                      ((now == "namespace" || now == "class") && tokens_[index + 1].is_word()) ||
                      ((now == "public" || now == "private") && next == ":");
    }
  }

  const Tokens tokens_;
  HeaderNode& node_;
  /// For each open #if.
  llvm::SmallVector<bool> about_cxx_;
  int depth_ = 0;
  bool may_be_prototype_ = true;
};

}  // namespace

llvm::SetVector<const HeaderNode*> HeaderNode::closure(
    std::vector<const HeaderNode*> HeaderNode::* edges) const {
  llvm::SetVector<const HeaderNode*> nodes;
  nodes.insert(this);
  for (std::size_t next = 0; next < nodes.size(); ++next) nodes.set_union(nodes[next]->*edges);
  return nodes;
}

std::string HeaderNode::sure_failure() const {
  for (const HeaderNode* node : closure(&HeaderNode::sure_includes)) {
    if (node->lacks.empty()) continue;
    return text(
        "{0}: '{1}' file not found; give its folder with -I, or its package with --pkg-config",
        node->header->name, node->lacks);
  }
  return "";
}

std::vector<HeaderNode> scan_headers(const HeaderSet& set) {
  std::vector<HeaderNode> nodes(set.headers.size());
  std::map<llvm::sys::fs::UniqueID, HeaderNode*> by_file;
  for (auto [node, header] : llvm::zip_equal(nodes, set.headers)) {
    const auto status = set.files->status(header.path);
    if (!status || !status->isRegularFile() || status->getSize() > max_file_bytes) return {};
    node.header = &header;
    by_file[status->getUniqueID()] = &node;
  }
  // Nothing if there is no such file, and null if it is none of the set's.
  using Found = std::optional<HeaderNode*>;
  const auto find = [&](StringRef from, StringRef name, bool is_quoted) -> Found {
    const std::string path = resolve_include(set, from, name, is_quoted);
    const auto status = set.files->status(path);
    if (path.empty() || !status) return std::nullopt;
    if (const auto own = by_file.find(status->getUniqueID()); own != by_file.end())
      return own->second;
    const std::string ending = "/" + name.str();
    for (HeaderNode& node : nodes) node.is_shadowed |= node.header->path.ends_with(ending);
    return nullptr;
  };
  llvm::StringMap<Found> by_name;
  for (HeaderNode& node : nodes) {
    const std::string& path = node.header->path;
    const auto file = set.files->getBufferForFile(path, -1, true, /*IsVolatile=*/true);
    if (!file) return {};
    NodeScanner((*file)->getBuffer(), node)
        .run([&](StringRef name, bool is_quoted, bool is_plain, bool is_sure) {
          if (!is_quoted && !by_name.contains(name)) by_name[name] = find(path, name, false);
          const Found found = is_quoted ? find(path, name, true) : by_name[name];
          // Where the system's headers are missing, the parser knows what to install.
          if (!found && is_sure && node.lacks.empty() && set.has_system_headers &&
              name.contains('.') && !name.starts_with("/"))
            node.lacks = name;
          HeaderNode* other = found.value_or(nullptr);
          if (!other || other == &node) return;
          other->is_included = true;
          node.includes.push_back(other);
          if (is_plain) node.plain_includes.push_back(other);
          if (is_sure) node.sure_includes.push_back(other);
        });
  }
  return nodes;
}

}  // namespace abiparity
