// Gives the executor the code behind a name or a function pointer. It compiles another file only
// when a call leads there: first among the module's own, then in the rest of the tree.

#pragma once

#include <functional>
#include <map>
#include <memory>

#include "input/definition_index.hpp"
#include "input/kernel_build.hpp"
#include "kernel_audit/ir/code.hpp"

namespace abiparity::audit {

/// How far the search for a definition goes.
enum class Reach : std::uint8_t {
  File,
  /// A module outside the tree, or those files of one inside it that mention programs' memory.
  UserCode,
  Module,
  Tree,
};

using BindingRef = code::Ref<code::Binding>;

bool is_read_in(const code::File& file, llvm::StringRef record, llvm::StringRef member);

class Linker {
 public:
  using Compile = std::function<Expected<code::File>(const std::string& path)>;

  /// `given` are the files that the user named together, which make one module.
  Linker(KernelBuild& build, std::vector<std::string> given, Compile compile)
      : build_(build), given_(std::move(given)), compile_(std::move(compile)) {}

  /// The file lasts until trim().
  Expected<const code::File&> file(const std::string& path);
  /// Null if it cannot be found. Such a symbol has a body.
  code::SymbolRef definition(code::SymbolRef declared, Reach reach);
  /// A function of abi-specs/kernel/models.c.
  code::SymbolRef model(llvm::StringRef name);
  /// Null if the tree lacks it, or it does not compile.
  const code::File* file_in_tree(const std::string& path_in_tree);
  /// A function of a file of the tree, static or not.
  code::SymbolRef function_in(const std::string& path_in_tree, llvm::StringRef name);
  /// What `home` puts into a member; if nothing, what the other files of its module do.
  std::vector<BindingRef> bindings(code::FieldRef field, const code::File& home);
  /// Of a module's own member, or else variable: the functions that its code stores there, also
  /// through the parameter of one that registers them. None if it stores anything else.
  std::vector<code::NodeRef> callbacks(code::FieldRef member, code::SymbolRef variable,
                                       const code::File& home);
  /// Whether code of `home`'s module may read this member of this record by its name.
  bool reads_member(const code::File& home, llvm::StringRef record, llvm::StringRef member);
  /// The other files of `home`'s module whose text has the member's name.
  std::vector<std::string> files_mentioning(const code::File& home, llvm::StringRef member);
  const IoctlNumbering& numbering() const { return build_.numbering(); }
  bool is_in_tree(const code::File& file) const { return build_.holds(file.path); }
  bool share_module(const code::File& one, const code::File& other);
  /// Why a definition was not found, if that is because its file does not compile.
  std::string obstacle(llvm::StringRef name) const { return obstacles_.lookup(name); }

  /// Frees files if they take much memory. No reference to one may be held.
  void trim();

 private:
  struct Loaded {
    std::unique_ptr<code::File> file;
    std::string error;
    llvm::StringMap<const code::Symbol*> exported;
    std::size_t last_use = 0;
  };

  class CallbackSearch;

  Loaded& load(const std::string& path);
  const std::vector<std::string>& module_files(const std::string& path);
  code::SymbolRef first_definition(llvm::StringRef name, const std::vector<std::string>& paths);
  const std::string& text_of(const std::string& path);
  code::SymbolRef search(code::SymbolRef declared, Reach reach);

  KernelBuild& build_;
  std::vector<std::string> given_;
  Compile compile_;
  DefinitionIndex index_;
  std::map<std::string, Loaded> loaded_;
  std::size_t round_ = 0;
  std::map<std::string, std::vector<std::string>> modules_;
  std::vector<std::string> tree_files_;
  llvm::StringMap<std::string> obstacles_;
  llvm::StringMap<std::string> texts_;
  std::map<std::pair<const code::Symbol*, Reach>, code::SymbolRef> definitions_;
  std::map<std::pair<const code::File*, std::uint32_t>, std::vector<BindingRef>> bindings_;
  std::map<std::pair<const code::Field*, const code::Symbol*>, std::vector<code::NodeRef>>
      callbacks_;
};

}  // namespace abiparity::audit
