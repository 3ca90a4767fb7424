// A header's text as tokens, from Clang's raw lexer. Fixes edit through it, and waivers are
// found in its comments.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clang {
class LangOptions;
}

namespace abiparity {

/// For lexing a header whose language is not known.
const clang::LangOptions& raw_lexer_options();

/// Replaces `length` bytes at `offset` of one text.
struct Splice {
  std::size_t offset = 0;
  std::size_t length = 0;
  std::string text;

  std::size_t end() const { return offset + length; }
  bool operator==(const Splice&) const = default;
};

struct Token {
  std::string_view text;
  std::size_t offset = 0;
  /// For the last token of a line, where the next line starts, past any comments. Else 0.
  std::size_t next_line = 0;
  bool in_directive = false;

  std::size_t end() const { return offset + text.size(); }
  bool is_word() const;
  bool is_number() const;
};

/// Token indexes, `end` excluded.
struct TokenRange {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// A preprocessor line, from its '#'.
struct Directive : TokenRange {
  /// "define", "ifdef".
  std::string_view name;
};

/// A header as written: no macro expanded, no branch dropped. The text must outlive it.
class Tokens {
 public:
  explicit Tokens(std::string_view source);

  std::string_view source() const { return source_; }
  std::size_t size() const { return tokens_.size(); }
  /// An empty token at the end of the file for any index out of range.
  const Token& operator[](std::size_t index) const;
  const std::vector<Directive>& directives() const { return directives_; }
  /// With their `//`, or their `/*` and `*/`.
  const std::vector<std::string_view>& comments() const { return comments_; }

  /// The first token that starts at or after `offset`.
  std::size_t index_at(std::size_t offset) const;
  /// The partner of the bracket at `open`; size() if it has none.
  std::size_t closing(std::size_t open) const;
  /// The directive that holds a token, or null.
  const Directive* directive_of(std::size_t index) const;
  bool defines_function_macro(const Directive& directive) const;
  bool contains(TokenRange range, std::string_view text) const;

  std::string_view text_of(TokenRange range) const;
  /// The spaces and comments before a token.
  std::string_view gap_before(std::size_t index) const;
  Splice replace(TokenRange range, std::string text) const;

  std::size_t line_start(std::size_t offset) const;
  std::size_t line_number(std::size_t offset) const;
  std::string_view indentation(std::size_t offset) const;

 private:
  std::string_view source_;
  std::vector<Token> tokens_;
  std::vector<Directive> directives_;
  std::vector<std::string_view> comments_;
  Token end_;
};

/// The identifiers and keywords in a piece of source text.
std::vector<llvm::StringRef> identifiers_in(llvm::StringRef source);

}  // namespace abiparity
