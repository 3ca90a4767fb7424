#include "rewrite/tokens.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace abiparity {
namespace {

bool is_word_character(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$' || !llvm::isASCII(c);
}

std::size_t continuation_length(std::string_view rest) {
  if (rest.starts_with("\\\n")) return 2;
  return rest.starts_with("\\\r\n") ? 3 : 0;
}

/// Of a space, comment or line continuation; 0 before a token or a line end.
std::size_t blank_length(std::string_view rest) {
  if (rest.starts_with("/*")) return std::min(rest.find("*/", 2), rest.size() - 2) + 2;
  if (rest.starts_with("//")) {
    std::size_t length = 2;
    while (length < rest.size() && rest[length] != '\n') {
      length += std::max<std::size_t>(1, continuation_length(rest.substr(length)));
    }
    return length;
  }
  if (rest[0] != '\n' && llvm::isSpace(rest[0])) return 1;
  return continuation_length(rest);
}

std::size_t token_length(std::string_view rest) {
  std::size_t length = 1;
  if (is_word_character(rest[0])) {
    const bool number = llvm::isDigit(rest[0]);
    while (length < rest.size() &&
           (is_word_character(rest[length]) || (number && rest[length] == '\''))) {
      ++length;
    }
    return length;
  }
  if (rest[0] == '"' || rest[0] == '\'') {
    while (length < rest.size() && rest[length] != rest[0] && rest[length] != '\n') {
      length += rest[length] == '\\' ? 2 : 1;
    }
    // An apostrophe in the text of an #error opens nothing.
    return length < rest.size() && rest[length] == rest[0] ? length + 1 : 1;
  }
  for (std::string_view pair : {"->", "::", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||"}) {
    if (rest.starts_with(pair)) return 2;
  }
  return 1;
}

}  // namespace

std::size_t mark_length(std::string_view text) { return text.starts_with("\xef\xbb\xbf") ? 3 : 0; }

bool Token::is_number() const { return !text.empty() && llvm::isDigit(text[0]); }

bool Token::is_word() const { return !text.empty() && is_word_character(text[0]) && !is_number(); }

Tokens::Tokens(std::string_view source) : source_(source), end_{.offset = source.size()} {
  bool line_is_empty = true;
  bool in_directive = false;
  for (std::size_t offset = mark_length(source); offset < source.size();) {
    const std::string_view rest = source.substr(offset);
    if (const std::size_t blank = blank_length(rest)) {
      offset += blank;
    } else if (rest[0] == '\n') {
      ++offset;
      if (!line_is_empty) tokens_.back().next_line = offset;
      line_is_empty = true;
      in_directive = false;
    } else {
      if (line_is_empty && rest[0] == '#') {
        in_directive = true;
        directives_.push_back({{size(), size()}, {}});
      }
      line_is_empty = false;
      tokens_.push_back({rest.substr(0, token_length(rest)), offset, 0, in_directive});
      offset = tokens_.back().end();
      if (in_directive) directives_.back().end = size();
    }
  }
  if (!line_is_empty) tokens_.back().next_line = source.size();
  for (Directive& directive : directives_) {
    if (directive.end > directive.begin + 1) directive.name = tokens_[directive.begin + 1].text;
  }
}

const Token& Tokens::operator[](std::size_t index) const {
  return index < size() ? tokens_[index] : end_;
}

std::size_t Tokens::index_at(std::size_t offset) const {
  return llvm::partition_point(tokens_, [&](const Token& t) { return t.offset < offset; }) -
         tokens_.begin();
}

std::size_t Tokens::closing(std::size_t open) const {
  int depth = 0;
  for (std::size_t index = open; index < size(); ++index) {
    const std::string_view text = tokens_[index].text;
    if (text == "(" || text == "[" || text == "{") ++depth;
    if ((text == ")" || text == "]" || text == "}") && --depth == 0) return index;
  }
  return size();
}

const Directive* Tokens::directive_of(std::size_t index) const {
  if (!(*this)[index].in_directive) return nullptr;
  return &*llvm::partition_point(directives_, [&](const Directive& d) { return d.end <= index; });
}

bool Tokens::defines_function_macro(const Directive& directive) const {
  const std::size_t after_name = directive.begin + 3;
  return directive.name == "define" && (*this)[after_name].text == "(" &&
         gap_before(after_name).empty();
}

bool Tokens::contains(TokenRange range, std::string_view text) const {
  for (std::size_t index = range.begin; index < range.end; ++index) {
    if ((*this)[index].text == text) return true;
  }
  return false;
}

std::string_view Tokens::text_of(TokenRange range) const {
  if (range.begin >= range.end) return {};
  const std::size_t offset = (*this)[range.begin].offset;
  return source_.substr(offset, (*this)[range.end - 1].end() - offset);
}

std::string_view Tokens::gap_before(std::size_t index) const {
  const std::size_t begin = index == 0 ? 0 : (*this)[index - 1].end();
  return source_.substr(begin, (*this)[index].offset - begin);
}

Splice Tokens::replace(TokenRange range, std::string text) const {
  return {(*this)[range.begin].offset, text_of(range).size(), std::move(text)};
}

std::size_t Tokens::line_start(std::size_t offset) const {
  return std::max(source_.substr(0, offset).rfind('\n') + 1, mark_length(source_));
}

std::size_t Tokens::line_number(std::size_t offset) const {
  return 1 + llvm::count(source_.substr(0, offset), '\n');
}

std::string_view Tokens::indentation(std::size_t offset) const {
  const std::string_view line = source_.substr(line_start(offset));
  return line.substr(0, line.find_first_not_of(" \t"));
}

}  // namespace abiparity
