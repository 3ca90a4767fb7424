#include "read/debug/public_exports.hpp"

#include <llvm/ADT/StringSet.h>

#include "lex/tokens.hpp"
#include "read/debug/library_reader.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

/// Tells the public exports. A declaration proves one public. Since a template, a macro or a branch
/// that was not read may declare it too, it is private only if the headers do not even name it.
class PublicNames {
 public:
  PublicNames(const Interface& headers, const HeaderSet& set, const Library& library) {
    for (const Unit& unit : headers.units) {
      for (const Symbol& symbol : unit.symbols) {
        if (symbol.is_linked()) declared_.try_emplace(symbol.link_name, &symbol);
        add_file(symbol.location.source->name, symbol.location.source->content);
      }
    }
    for (const Header& header : set.headers) {
      if (const auto file = set.files->getBufferForFile(header.path))
        add_file(header.name, (*file)->getBuffer());
    }
    for (const Symbol& symbol : library.unit.symbols) {
      if (symbol.exported && !symbol.exported->is_weak)
        compiled_classes_.insert(scoped_name_of(symbol.name).scope);
    }
  }

  const Symbol* declaration_of(const Symbol& symbol) const {
    return declared_.lookup(symbol.link_name);
  }

  bool is_public(const Symbol& symbol) const {
    const ScopedName name = scoped_name_of(symbol.name);
    // An inline function that calls a private member names it a second time.
    if (const Symbol* declaration = declaration_of(symbol))
      return !declaration->is_private || mentions_.lookup(name.identifier) > 1;
    const std::string owner = bare_name(name.scope);
    if (!mentions_.contains(name.identifier) || (!owner.empty() && !mentions_.contains(owner)))
      return false;
    if (!symbol.exported->is_weak || !symbol.link_name.starts_with("_Z")) return true;
    // Programs compile the other weak symbols of C++ for themselves.
    if (name.is_class_data && compiled_classes_.contains(name.qualified())) return true;
    if (!name.is_instance) return false;
    if (extern_templates_.contains(name.identifier) || extern_templates_.contains(owner))
      return true;
    return is_source_file(symbol.location.file());
  }

 private:
  void add_file(StringRef name, StringRef content) {
    if (!files_.insert(name).second) return;
    const Tokens tokens(content);
    bool is_extern_template = false;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
      const StringRef word = tokens[index].text;
      ++mentions_[word];
      is_extern_template =
          word != ";" &&
          (is_extern_template || (word == "extern" && tokens[index + 1].text == "template"));
      if (is_extern_template) extern_templates_.insert(word);
    }
  }

  llvm::StringMap<const Symbol*> declared_;
  llvm::StringSet<> files_;
  llvm::StringMap<unsigned> mentions_;
  llvm::StringSet<> extern_templates_;
  /// Those with a member that only the library has.
  llvm::StringSet<> compiled_classes_;
};

}  // namespace

bool mark_public_exports(Library& library, const Interface& headers, const HeaderSet& set) {
  const PublicNames names(headers, set, library);
  bool is_all_described = true;
  for (Symbol& symbol : library.unit.symbols) {
    if (!symbol.exported) continue;
    const Symbol* declaration = names.declaration_of(symbol);
    symbol.is_private = !names.is_public(symbol);
    // Headers give a constructor one of its several linked names.
    is_all_described &= !lacks_type(symbol) || declaration || symbol.is_private ||
                        symbol.link_name.starts_with("_Z");
    if (declaration) symbol.location = declaration->location;
  }
  return is_all_described;
}

}  // namespace abiparity
