#include "lex/outline.hpp"

#include <llvm/ADT/STLExtras.h>

namespace abiparity {
namespace {

using llvm::StringRef;
using Words = llvm::ArrayRef<const Token*>;

bool is_one_of(StringRef word, std::initializer_list<StringRef> words) {
  return llvm::is_contained(words, word);
}

bool is_attribute(StringRef word) {
  return word.starts_with("__attribute") || is_one_of(word, {"__packed", "__aligned", "alignas"});
}

/// The tag of the definition whose brace is the last of `words`, and its keyword.
std::pair<StringRef, StringRef> head_of_braces(Words words) {
  StringRef tag;
  int depth = 0;
  for (const Token* token : llvm::reverse(words.drop_back())) {
    const StringRef word = token->text;
    depth += int{word == ")"} - int{word == "("};
    if (depth > 0 || word == "(") continue;
    if (is_one_of(word, {"struct", "union", "enum", "class"})) return {tag, word};
    // What stood after the colon is a base.
    if (word == ":") tag = "";
    if (word != ":" && !token->is_word()) break;
    if (token->is_word() && tag.empty() && !is_attribute(word)) tag = word;
  }
  return {};
}

llvm::SmallVector<StringRef, 1> names_in(Words words) {
  llvm::SmallVector<StringRef, 1> names;
  const bool is_typedef =
      llvm::any_of(words.take_front(2), [](const Token* it) { return it->text == "typedef"; });
  const auto text_at = [&](std::size_t at) -> StringRef {
    return at < words.size() ? words[at]->text : "";
  };
  llvm::SmallVector<bool> braces_are_enums;
  int depth = 0;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const StringRef word = text_at(at);
    const StringRef before = text_at(at - 1);
    depth += int{word == "(" || word == "["} - int{word == ")" || word == "]"};
    if (word == "{") {
      const auto [tag, keyword] = head_of_braces(words.take_front(at + 1));
      if (!tag.empty()) names.push_back(tag);
      braces_are_enums.push_back(keyword == "enum");
    } else if (word == "}" && !braces_are_enums.empty()) {
      braces_are_enums.pop_back();
    } else if (!words[at]->is_word() || is_attribute(word)) {
      continue;
    } else if (!braces_are_enums.empty()) {
      if (braces_are_enums.back() && depth == 0 && is_one_of(before, {"{", ","}))
        names.push_back(word);
    } else if (is_typedef) {
      const StringRef next = text_at(at + 1);
      const bool ends_declarator = is_one_of(next, {";", ",", "[", "("}) || is_attribute(next);
      const bool is_callback = before == "*" && text_at(at - 2) == "(" && depth == 1;
      if (is_callback || (depth == 0 && ends_declarator && text_at(at + 2) != "*"))
        names.push_back(word);
    } else if (before == "using") {
      names.push_back(word);
    }
  }
  return names;
}

}  // namespace

Outline::Outline(std::string_view source) : tokens_(source) {
  std::vector<const Token*> words;
  std::size_t begin = 0;
  const auto end_statement = [&](std::size_t end) {
    if (words.empty()) return;
    add({{begin, end},
         names_in(words),
         /*is_macro=*/false,
         words.size() > 1 && words[1]->text == "(" && !is_attribute(words[0]->text)});
    words.clear();
  };
  int depth = 0;
  bool is_function = false;
  for (std::size_t at = 0; at < tokens_.size(); ++at) {
    if (const Directive* line = tokens_.directive_of(at)) {
      if (line->name == "define") add({*line, {tokens_[at + 2].text}, /*is_macro=*/true});
      for (at += 2; at < line->end && line->name != "define"; ++at)
        tested_[tokens_[at].text].push_back(line);
      at = line->end - 1;
      continue;
    }
    const StringRef word = tokens_[at].text;
    const bool opens_scope = word == "{" && depth == 0 && !words.empty() &&
                             (words[0]->text == "namespace" || words.back()->text == "\"C\"");
    if (opens_scope || (word == "}" && depth == 0)) {
      if (opens_scope && words.size() <= 2) words.clear();
      end_statement(at);
      continue;
    }
    if (words.empty()) begin = at;
    words.push_back(&tokens_[at]);
    if (word == "{" && depth++ == 0) is_function = head_of_braces(words).second.empty();
    if (word == "}") --depth;
    if (depth == 0 && (word == ";" || (word == "}" && is_function))) end_statement(at + 1);
  }
  end_statement(tokens_.size());
}

void Outline::add(Definition definition) {
  defined_.insert(definition.names.begin(), definition.names.end());
  definitions_.push_back(std::move(definition));
}

std::vector<const Definition*> Outline::definitions_in(TokenRange range) const {
  std::vector<const Definition*> found;
  for (const Definition& it : definitions_) {
    if (it.begin < range.end && range.begin < it.end) found.push_back(&it);
  }
  return found;
}

std::vector<const Definition*> Outline::mentioning(StringRef word) const {
  if (mentions_.empty()) {
    for (const auto& [index, definition] : llvm::enumerate(definitions_)) {
      for (std::size_t at = definition.begin; at < definition.end; ++at) {
        if (!tokens_[at].is_word()) continue;
        auto& users = mentions_[tokens_[at].text];
        if (users.empty() || users.back() != index) users.push_back(index);
      }
    }
  }
  std::vector<const Definition*> found;
  for (const unsigned index : mentions_.lookup(word)) found.push_back(&definitions_[index]);
  return found;
}

TokenRange Outline::conditional_at(std::size_t offset) const {
  const Directive* first = tokens_.directive_of(tokens_.index_at(offset));
  if (!first || !(first->name.starts_with("if") || first->name.starts_with("elif"))) return {};
  const auto step = [](const Directive& line) {
    return int{line.name.starts_with("if")} - int{line.name == "endif"};
  };
  const std::vector<Directive>& lines = tokens_.directives();
  const Directive* last = first;
  for (int depth = 1; depth > 0 && last != &lines.back();) depth += step(*++last);
  for (int depth = step(*first); depth < 1 && first != lines.data();) depth += step(*--first);
  return {first->begin, last->end};
}

}  // namespace abiparity
