#include "lex/tokens.hpp"

#include <clang/Lex/Lexer.h>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "support/encoding.hpp"

namespace abiparity {
namespace {

bool is_word_character(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$' || !llvm::isASCII(c);
}

/// The end of the first line ending in a gap between tokens that no backslash cancels; else 0.
std::size_t end_of_line(llvm::StringRef gap) {
  for (std::size_t at = 0; (at = gap.find_first_of("\r\n", at)) != llvm::StringRef::npos;) {
    const bool is_continued = gap.take_front(at).rtrim(" \t").ends_with("\\");
    at += gap.substr(at).starts_with("\r\n") ? 2 : 1;
    if (!is_continued) return at;
  }
  return 0;
}

}  // namespace

const clang::LangOptions& raw_lexer_options() {
  static const clang::LangOptions options = [] {
    // C++ has every kind of token that C has, and digit separators and raw strings besides.
    clang::LangOptions cxx;
    cxx.LineComment = cxx.CPlusPlus = cxx.CPlusPlus11 = cxx.CPlusPlus14 = cxx.DollarIdents = true;
    cxx.RawStringLiterals = true;
    return cxx;
  }();
  return options;
}

bool Token::is_number() const { return !text.empty() && llvm::isDigit(text[0]); }

bool Token::is_word() const {
  return !text.empty() && is_word_character(text[0]) && is_word_character(text.back()) &&
         !is_number();
}

Tokens::Tokens(std::string_view source) : source_(source), end_{.offset = source.size()} {
  // The lexer needs a NUL at the end.
  const std::string copy(source);
  clang::Lexer lexer({}, raw_lexer_options(), copy.data(), copy.data(), copy.data() + copy.size());
  lexer.SetCommentRetentionState(true);
  bool line_is_empty = true;
  bool in_directive = false;
  for (std::size_t done = 0;;) {
    clang::Token token{};
    lexer.LexFromRawLexer(token);
    const std::size_t end =
        token.is(clang::tok::eof) ? source.size() : lexer.getCurrentBufferOffset();
    // Clang counts a line continuation right before a token as part of it.
    const std::size_t offset =
        std::min(end, source.find_first_not_of("\\\r\n", end - token.getLength()));
    if (const std::size_t length = end_of_line(source.substr(done, offset - done))) {
      if (!line_is_empty) tokens_.back().next_line = done + length;
      line_is_empty = true;
      in_directive = false;
    }
    if (token.is(clang::tok::eof)) break;
    done = end;
    if (token.is(clang::tok::comment)) {
      comments_.push_back(source.substr(offset, end - offset));
      continue;
    }
    if (line_is_empty && token.is(clang::tok::hash)) {
      in_directive = true;
      directives_.push_back({{size(), size()}, {}});
    }
    line_is_empty = false;
    tokens_.push_back({source.substr(offset, end - offset), offset, 0, in_directive});
    if (in_directive) directives_.back().end = size();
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

std::vector<llvm::StringRef> identifiers_in(llvm::StringRef source) {
  const Tokens tokens(source);
  std::vector<llvm::StringRef> identifiers;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index].is_word()) identifiers.emplace_back(tokens[index].text);
  }
  return identifiers;
}

}  // namespace abiparity
