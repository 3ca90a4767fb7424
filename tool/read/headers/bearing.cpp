#include "read/headers/bearing.hpp"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringMap.h>

#include <cstring>

#include "model/layout.hpp"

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

bool has_lasting_directive(const Tokens& tokens, TokenRange range) {
  return llvm::any_of(tokens.directives(), [&](const Directive& line) {
    return line.begin >= range.begin && line.end <= range.end &&
           (line.name.starts_with("include") || line.name == "undef" ||
            (line.name == "pragma" && tokens[line.begin + 2].text == "pack"));
  });
}

/// Follows names from definition to definition, through the files of one parse.
class Spread {
 public:
  Spread(const Fork& fork, const Parse& parse, const Concern& concern, Outlines& outlines)
      : fork_(fork), parse_(parse), concern_(concern), outlines_(outlines) {}

  bool reaches_the_header(const Outline& home, TokenRange branches) {
    for (const Definition* definition : home.definitions_in(branches)) {
      if (!definition->is_macro || !is_decoration(home.tokens(), *definition)) {
        if (add(*fork_.file, *definition)) return true;
      } else {
        decorations_.push_back(definition->names.front());
      }
    }
    if (names_.empty() && decorations_.empty()) return false;
    llvm::SetVector<const SourceFile*> files(parse_.files.begin(), parse_.files.end());
    files.remove_if([](const SourceFile* it) { return is_of_the_c_library(*it); });
    const auto is_tested = [&](StringRef name) {
      return llvm::any_of(files,
                          [&](const SourceFile* file) { return outlines_.of(*file).tests(name); });
    };
    if (llvm::any_of(decorations_, is_tested)) return true;
    for (std::size_t next = 0; next < names_.size(); ++next) {
      const StringRef name = names_[next];
      if (is_tested(name)) return true;
      for (const SourceFile* file : files) {
        for (const Definition* user : outlines_.of(*file).mentioning(name)) {
          if (add(*file, *user)) return true;
        }
      }
    }
    return false;
  }

 private:
  /// Whether that settles it.
  bool add(const SourceFile& file, const Definition& definition) {
    names_.insert(definition.names.begin(), definition.names.end());
    return definition.is_opaque ||
           (concern_.has_file(file) &&
            (concern_.has_symbols || !is_only_a_symbol(outlines_.of(file).tokens(), definition)));
  }

  const Fork& fork_;
  const Parse& parse_;
  const Concern& concern_;
  Outlines& outlines_;
  llvm::SetVector<StringRef> names_;
  std::vector<StringRef> decorations_;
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
  const bool may = outlines_.contains(&file) ||
                   memmem(file.content.data(), file.content.size(), name.data(), name.size());
  return may && of(file).defines(name);
}

bool may_bear(const Fork& fork, const Parse& parse, const Concern& concern, Outlines& outlines) {
  const Outline& home = outlines.of(*fork.file);
  const TokenRange branches = home.conditional_at(fork.offset);
  if (branches.end == 0 || fork.has_default || has_lasting_directive(home.tokens(), branches))
    return true;
  return Spread(fork, parse, concern, outlines).reaches_the_header(home, branches);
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
