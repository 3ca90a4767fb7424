// Finds the functions that one part of a package registers with another.

#include <set>

#include "kernel_audit/ir/linker.hpp"
#include "kernel_audit/ir/tree_walk.hpp"

namespace abiparity::audit {

using code::Op;

class Linker::CallbackSearch {
 public:
  explicit CallbackSearch(Linker& linker) : linker_(linker) {}

  std::vector<code::NodeRef> found;
  bool is_whole = true;

  void add_stores(code::FieldRef member, const code::File& home) {
    const auto sets_it = [&](llvm::StringRef source) { return sets_member(source, member.name()); };
    for_each_node(home, sets_it, [&](code::SymbolRef owner, const code::Node& node) {
      const code::File& file = *owner.file;
      if (node.op == Op::Assign && file.child(node, 0).op == Op::Member &&
          file.fields[file.child(node, 0).detail].key == member->key)
        add_value(owner, file.child(node, 1));
    });
  }

  void add_stores(code::SymbolRef variable) {
    for_each_use(variable, [&](code::SymbolRef owner, const code::Node& node) {
      const code::File& file = *owner.file;
      if (node.op == Op::Assign) add_value(owner, file.child(node, 1));
      if (node.op == Op::Initialize && node.child_count > 1)
        add_value(owner, file.child(file.child(node, 1), 0));
      is_whole &= node.op != Op::Address;
    });
  }

 private:
  using Visit = llvm::function_ref<void(code::SymbolRef owner, const code::Node& node)>;

  /// In `home`, and in the package's other files whose text passes the test.
  void for_each_node(const code::File& home, llvm::function_ref<bool(llvm::StringRef)> may_matter,
                     Visit visit) {
    std::set<std::string> paths(linker_.given_.begin(), linker_.given_.end());
    for (const std::string& path : linker_.module_files(home.path)) paths.insert(path);
    paths.insert(home.path);
    for (const std::string& path : paths) {
      if (path != home.path && !may_matter(linker_.text_of(path))) continue;
      const code::File* file = linker_.load(path).file.get();
      is_whole &= file || !linker_.build_.builds(path);
      for (const code::Symbol& it : file ? llvm::ArrayRef(file->symbols) : std::nullopt) {
        const code::SymbolRef owner{file, &it};
        if (it.body && !it.is_library)
          walk(owner, [&](const code::Node& node) { visit(owner, node); });
      }
    }
  }

  /// The nodes whose first child is the symbol.
  void for_each_use(code::SymbolRef symbol, Visit visit) {
    const auto names_it = [&](llvm::StringRef source) {
      return symbol->is_external && source.contains(symbol.name());
    };
    for_each_node(*symbol.file, names_it, [&](code::SymbolRef owner, const code::Node& node) {
      const code::Node& first = node.child_count ? owner.file->child(node, 0) : node;
      if (first.op == (symbol->is_function ? Op::Function : Op::Global) && node.child_count &&
          owner.string(owner.file->symbols[first.detail].name) == symbol.name())
        visit(owner, node);
    });
  }

  void add_value(code::SymbolRef owner, const code::Node& stored) {
    const code::File& file = *owner.file;
    const code::Node& value = uncast(file, stored);
    if (value.op == Op::Function) return found.push_back({&file, &value});
    if (value.op == Op::Integer) return;
    if (value.op != Op::Load || file.child(value, 0).op != Op::Local ||
        file.child(value, 0).detail >= owner->parameter_count) {
      is_whole = false;
      return;
    }
    const code::Id parameter = file.child(value, 0).detail;
    if (!seen_.emplace(owner.entry, parameter).second) return;
    for_each_use(owner, [&](code::SymbolRef caller, const code::Node& node) {
      if (node.op == Op::Call && parameter + 1 < node.child_count) {
        add_value(caller, caller.file->child(node, parameter + 1));
      } else {
        // EXPORT_SYMBOL() takes its address, and so does a table through which anything may come.
        is_whole &= !caller->is_function && !caller.type(caller->type)->is_aggregate();
      }
    });
  }

  Linker& linker_;
  std::set<std::pair<const code::Symbol*, code::Id>> seen_;
};

std::vector<code::NodeRef> Linker::callbacks(code::FieldRef member, code::SymbolRef variable,
                                             const code::File& home) {
  if (!member && !variable) return {};
  const std::string& declared_in =
      member ? member.string(member->place.file) : variable.string(variable->place.file);
  if (is_in_tree(home) || home.is_built_in || build_.holds(declared_in)) return {};
  const auto [entry, is_new] = callbacks_.try_emplace({member.entry, variable.entry});
  if (!is_new) return entry->second;
  CallbackSearch search(*this);
  member ? search.add_stores(member, home) : search.add_stores(variable);
  if (search.is_whole) entry->second = std::move(search.found);
  return entry->second;
}

}  // namespace abiparity::audit
