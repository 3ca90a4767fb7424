#include "read/headers/bearing.hpp"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringMap.h>

#include "model/layout.hpp"
#include "support/text_search.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

bool any_word(const Tokens& tokens, TokenRange range, llvm::function_ref<bool(StringRef)> test) {
  return llvm::any_of(llvm::seq(range.begin, range.end),
                      [&](std::size_t at) { return test(tokens[at].text); });
}

/// A macro such as API or DEPRECATED(text), which adds nothing to a layout.
bool is_decoration(const Tokens& tokens, const Definition& macro) {
  std::size_t body = macro.begin + 3;
  if (tokens.defines_function_macro(*tokens.directive_of(macro.begin)))
    body = tokens.closing(body) + 1;
  if (body >= macro.end) return true;
  // `__attribute__((visibility("default"))) extern`, but no member that an attribute opens.
  if (tokens.contains({body, macro.end}, ";")) return false;
  const StringRef first = StringRef(tokens[body].text).trim('_');
  return llvm::is_contained({"attribute", "declspec", "extern", "inline", "static"}, first) &&
         !any_word(tokens, {body, macro.end}, [](StringRef word) {
           const std::string lower = word.lower();
           return llvm::any_of(std::array{"pack", "align", "mode", "vector", "struct", "{"},
                               [&](const char* part) { return StringRef(lower).contains(part); });
         });
}

/// A function's prototype, or a function-like macro that makes no ioctl.
bool is_only_a_symbol(const Tokens& tokens, const Definition& it) {
  if (it.is_macro) {
    return tokens.defines_function_macro(*tokens.directive_of(it.begin)) &&
           !any_word(tokens, it, [](StringRef word) { return word.contains("IO"); });
  }
  return it.names.empty() && tokens[it.end - 2].text == ")" && !tokens.contains(it, "=") &&
         !tokens.contains(it, "{");
}

/// Follows names from definition to definition and into the branches that test them, through the
/// files of one parse. Each step says whether it has met something that is of concern.
class Spread {
 public:
  Spread(const Parse& parse, const Concern& concern, Outlines& outlines)
      : files_(parse.files.begin(), parse.files.end()), concern_(concern), outlines_(outlines) {
    files_.remove_if([](const SourceFile* it) { return is_of_the_c_library(*it); });
  }

  bool from(const Fork& fork) {
    if (fork.has_default) names_.insert({fork.name, /*is_decoration=*/0});
    if (!fork.has_default && enter_branches(*fork.file, fork.offset)) return true;
    // It grows meanwhile.
    for (std::size_t next = 0; next < names_.size();) {
      const auto [name, is_decoration] = names_[next++];
      for (const SourceFile* file : files_) {
        if (follow(name, is_decoration != 0, *file)) return true;
      }
    }
    return false;
  }

 private:
  bool follow(StringRef name, bool is_decoration, const SourceFile& file) {
    const Outline& outline = outlines_.of(file);
    for (const Directive* line : outline.testing(name)) {
      if (line->name.starts_with("include")) return true;
      const bool is_condition = line->name.starts_with("if") || line->name.starts_with("elif");
      if (is_condition && enter_branches(file, outline.tokens()[line->begin].offset)) return true;
    }
    return !is_decoration && llvm::any_of(outline.mentioning(name),
                                          [&](const Definition* it) { return add(file, *it); });
  }

  bool enter_branches(const SourceFile& file, std::size_t offset) {
    const Outline& outline = outlines_.of(file);
    const Tokens& tokens = outline.tokens();
    const TokenRange branches = outline.conditional_at(offset);
    if (branches.end == 0) return true;
    if (!entered_.insert({&file, branches.begin}).second) return false;
    for (const Directive& line : tokens.directives()) {
      if (line.begin < branches.begin || line.end > branches.end) continue;
      const StringRef first = tokens[line.begin + 2].text;
      if (line.name.starts_with("include") || (line.name == "pragma" && first == "pack"))
        return true;
      // What takes a definition away counts as the definitions do.
      if (line.name == "undef") names_.insert({first, int{is_only_decoration(first)}});
    }
    return llvm::any_of(outline.definitions_in(branches),
                        [&](const Definition* it) { return add(file, *it); });
  }

  bool is_only_decoration(StringRef name) {
    return llvm::all_of(files_, [&](const SourceFile* file) {
      const Outline& outline = outlines_.of(*file);
      return !outline.defines(name) ||
             llvm::all_of(outline.mentioning(name), [&](const Definition* it) {
               return !llvm::is_contained(it->names, name) ||
                      (it->is_macro && is_decoration(outline.tokens(), *it));
             });
    });
  }

  bool add(const SourceFile& file, const Definition& definition) {
    const Tokens& tokens = outlines_.of(file).tokens();
    const bool decorates = definition.is_macro && is_decoration(tokens, definition);
    for (const StringRef name : definition.names) names_.insert({name, int{decorates}});
    if (definition.is_opaque) return true;
    return concern_.has_file(file) &&
           (concern_.has_symbols || !(decorates || is_only_a_symbol(tokens, definition)));
  }

  llvm::SetVector<const SourceFile*> files_;
  const Concern& concern_;
  Outlines& outlines_;
  /// With 1 for a decoration, which bears only on the conditions that test it.
  llvm::SetVector<std::pair<StringRef, int>> names_;
  llvm::DenseSet<std::pair<const SourceFile*, std::size_t>> entered_;
};

bool uses_any(const Record& record, const llvm::StringMap<int>& names) {
  return llvm::any_of(flatten(record), [&](const Field& field) {
    return llvm::any_of(identifiers_in(field.member->type.spelling),
                        [&](StringRef word) { return names.contains(word); });
  });
}

}  // namespace

const Outline& Outlines::of(const SourceFile& file) {
  return outlines_.try_emplace(&file, file.content).first->second;
}

bool Outlines::defines(const SourceFile& file, StringRef name) {
  const bool may = outlines_.contains(&file) || holds_text(file.content, name.str());
  return may && of(file).defines(name);
}

bool may_bear(const Fork& fork, const Parse& parse, const Concern& concern, Outlines& outlines) {
  return Spread(parse, concern, outlines).from(fork);
}

std::vector<std::string> names_at_stake(const Fork& fork, const Unit& unit, bool with_new,
                                        Outlines& outlines) {
  const Outline& outline = outlines.of(*fork.file);
  const Tokens& tokens = outline.tokens();
  const TokenRange branches = outline.conditional_at(fork.offset);
  llvm::StringMap<int> declared;
  llvm::SetVector<StringRef> interface;
  for (const Definition* definition : outline.definitions_in(branches)) {
    if (definition->begin < branches.begin) continue;
    for (const StringRef name :
         llvm::SetVector<StringRef>(definition->names.begin(), definition->names.end()))
      ++declared[name];
    const auto is_telling = [&](StringRef word) {
      return definition->is_macro ? word.contains("_IO") : word == "struct" || word == "union";
    };
    if (!definition->names.empty() && any_word(tokens, *definition, is_telling) &&
        (definition->is_macro || tokens.contains(*definition, "{"))) {
      interface.insert(definition->names.front());
    }
  }

  std::vector<std::string> names;
  for (const RecordPtr& record : unit.records) {
    const bool holds_test = record->location.source.get() == fork.file &&
                            record->location.offset < fork.offset &&
                            fork.offset < record->closing_brace_offset;
    interface.remove(bare_name(record->name));
    if (holds_test || declared.lookup(bare_name(record->name)) > 1 ||
        (with_new && uses_any(*record, declared))) {
      names.push_back(record->name);
    }
  }
  for (const Constant& constant : unit.constants) {
    interface.remove(constant.name);
    if (declared.lookup(constant.name) > 1) names.push_back(constant.name);
  }
  if (with_new) names.insert(names.end(), interface.begin(), interface.end());
  return names;
}

}  // namespace abiparity
