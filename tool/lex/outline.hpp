// What a header defines and what each definition mentions, on every branch and without parsing.
// It tells cheaply whether a change to one name can bear on another, and errs towards "it can".

#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>

#include "lex/tokens.hpp"

namespace abiparity {

/// A #define, or a statement outside any braces.
struct Definition : TokenRange {
  /// The macro; or the tags, typedef names and enumerators. None for a function or a variable.
  llvm::SmallVector<llvm::StringRef, 1> names;
  bool is_macro = false;
  /// It is the call of a macro, and so may define anything.
  bool is_opaque = false;
};

/// The text must outlive it.
class Outline {
 public:
  explicit Outline(std::string_view source);

  const Tokens& tokens() const { return tokens_; }
  /// In the order of their ends.
  const std::vector<Definition>& definitions() const { return definitions_; }
  /// Those that have a token in the range.
  std::vector<const Definition*> definitions_in(TokenRange range) const;
  /// Those in which the word stands, its own included.
  std::vector<const Definition*> mentioning(llvm::StringRef word) const;
  bool defines(llvm::StringRef name) const { return defined_.contains(name); }
  /// Whether the word stands in a directive other than #define, such as an #if.
  bool tests(llvm::StringRef word) const { return tested_.contains(word); }
  /// Those directives.
  llvm::SmallVector<const Directive*, 1> testing(llvm::StringRef word) const {
    return tested_.lookup(word);
  }

  /// From the #if to the #endif of the condition that holds this offset. Empty if none does.
  TokenRange conditional_at(std::size_t offset) const;

 private:
  void add(Definition definition);

  Tokens tokens_;
  std::vector<Definition> definitions_;
  llvm::DenseSet<llvm::StringRef> defined_;
  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<const Directive*, 1>> tested_;
  /// Made when it is first asked for.
  mutable llvm::DenseMap<llvm::StringRef, llvm::SmallVector<unsigned, 2>> mentions_;
};

}  // namespace abiparity
