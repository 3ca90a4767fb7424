// A source file that a patch edits: where its declarations, includes and conditions lie.

#pragma once

#include <map>

#include "lex/tokens.hpp"
#include "model/finding.hpp"

namespace abiparity::mend {

class SourceText {
 public:
  explicit SourceText(std::shared_ptr<const SourceFile> source);

  const std::shared_ptr<const SourceFile> file;
  const Tokens tokens;

  /// The function or other declaration at file level that holds a token.
  TokenRange declaration_at(std::size_t index) const;
  /// Where code can go that this declaration needs: above it and its comment.
  std::size_t place_before(TokenRange declaration) const;
  /// The outermost #if around a token, to its #endif. Empty if there is none.
  TokenRange condition_at(std::size_t index) const;
  /// Whether an #if begins in the declaration and holds this token.
  bool is_conditional_within(TokenRange declaration, std::size_t index) const;
  /// Of the call whose opening bracket this is.
  std::vector<TokenRange> arguments_at(std::size_t open) const;
  std::vector<std::string> texts_of(const std::vector<TokenRange>& ranges) const;
  /// The first such token in the range, or the range's end.
  std::size_t find(TokenRange range, std::string_view word) const;
  bool mentions(std::string_view word) const { return tokens.contains({0, tokens.size()}, word); }
  /// Where the line after a token's starts.
  std::size_t line_after(std::size_t index) const;

  /// The text gets the file's own line endings.
  Edit edit(const Splice& splice) const;
  /// Empty if the file includes the header before `offset` already.
  std::optional<Edit> include(const std::string& header, std::size_t offset) const;

 private:
  std::vector<TokenRange> declarations_;
  /// Each #if to its #endif, the outer ones first.
  std::vector<TokenRange> conditions_;
};

/// Each file is lexed once.
class SourceTexts {
 public:
  const SourceText& of(const Location& location) {
    return texts_.try_emplace(location.path(), location.source).first->second;
  }

 private:
  std::map<std::string, SourceText> texts_;
};

}  // namespace abiparity::mend
