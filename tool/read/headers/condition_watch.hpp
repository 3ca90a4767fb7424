// Watches the preprocessor for the places where another build would read a header otherwise: a test
// of an undefined name, which counts as 0 in #if; a test of the compiler; a type of time. It also
// refuses what Clang cannot read as GCC does.

#pragma once

#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>

#include <functional>
#include <string>
#include <vector>

#include "read/headers/parse.hpp"

namespace abiparity {

class ConditionWatch : public clang::PPCallbacks {
 public:
  ConditionWatch(clang::Preprocessor& preprocessor, bool follows_gcc, bool watches_time);

  /// For every token that the preprocessor reads or makes.
  void see(const clang::Token& token) {
    if (token.isAnnotation() || token.is(clang::tok::raw_identifier)) return;
    if (in_pragma_ || watched_.contains(token.getIdentifierInfo()) ||
        preprocessor_.isParsingIfOrElifDirective()) {
      look_at(token);
    }
  }

  /// Null for the command line.
  std::function<const SourceFile*(clang::SourceLocation)> file_at;
  /// In order. ParseLog cuts them back when it undoes a header.
  std::vector<Fork> forks;
  std::vector<SkippedRange> skipped;

 private:
  struct Undefined {
    const clang::IdentifierInfo* name;
    bool is_negated;
  };

  const SourceFile* watched_file_at(clang::SourceLocation location);
  std::uint32_t offset_of(clang::SourceLocation location) const;
  void add_fork(clang::SourceLocation location, Fork fork);
  void look_at(const clang::Token& token);
  void end_condition(clang::SourceLocation location);
  void add_compiler_fork(clang::SourceLocation location, bool asks_for_clang);
  void test_presence(const clang::Token& name, const clang::MacroDefinition& definition);

  void If(clang::SourceLocation location, clang::SourceRange, ConditionValueKind) override {
    end_condition(location);
  }
  void Elif(clang::SourceLocation location, clang::SourceRange, ConditionValueKind,
            clang::SourceLocation) override {
    end_condition(location);
  }
  void Defined(const clang::Token& name, const clang::MacroDefinition&,
               clang::SourceRange) override {
    asked_about_.push_back(name.getIdentifierInfo());
  }
  void Ifdef(clang::SourceLocation, const clang::Token& name,
             const clang::MacroDefinition& definition) override {
    test_presence(name, definition);
  }
  void Ifndef(clang::SourceLocation, const clang::Token& name,
              const clang::MacroDefinition& definition) override {
    test_presence(name, definition);
  }
  using PPCallbacks::Elifdef;
  void Elifdef(clang::SourceLocation, const clang::Token& name,
               const clang::MacroDefinition& definition) override {
    test_presence(name, definition);
  }
  using PPCallbacks::Elifndef;
  void Elifndef(clang::SourceLocation, const clang::Token& name,
                const clang::MacroDefinition& definition) override {
    test_presence(name, definition);
  }
  void PragmaDirective(clang::SourceLocation, clang::PragmaIntroducerKind) override {
    in_pragma_ = true;
  }
  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override;
  void MacroExpands(const clang::Token& name, const clang::MacroDefinition&, clang::SourceRange,
                    const clang::MacroArgs*) override;
  void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation) override;

  clang::Preprocessor& preprocessor_;
  const bool follows_gcc_;
  const clang::IdentifierInfo* const storage_order_;
  /// That one, and the names of time.
  llvm::DenseSet<const clang::IdentifierInfo*> watched_;
  llvm::DenseMap<const SourceFile*, bool> is_library_;
  bool in_pragma_ = false;
  bool in_pack_pragma_ = false;
  /// Of the condition that is being read.
  std::vector<Undefined> undefined_;
  std::vector<const clang::IdentifierInfo*> asked_about_;
  std::vector<clang::Token> numbers_;
  bool follows_not_ = false;
  bool has_gcc_version_ = false;
};

}  // namespace abiparity
