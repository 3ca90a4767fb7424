// Watches the preprocessor for what would make every side agree by accident, or Clang differ from
// GCC. An undefined name counts as 0 in #if, so a test of a width that nothing defines sends both
// sides down one branch.

#pragma once

#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>

#include <string>
#include <vector>

namespace abiparity {

class ConditionWatch : public clang::PPCallbacks {
 public:
  /// A test of a name that a build may define, and that nothing has.
  struct Test {
    const clang::IdentifierInfo* name;
    clang::SourceLocation location;
    /// The numbers that it is compared with.
    std::vector<std::string> numbers;
  };

  ConditionWatch(clang::Preprocessor& preprocessor, bool follows_gcc);

  /// For every token that the preprocessor reads or makes.
  void see(const clang::Token& token) {
    if (token.isAnnotation() || token.is(clang::tok::raw_identifier)) return;
    if (in_pragma_ || token.getIdentifierInfo() == storage_order_ ||
        preprocessor_.isParsingIfOrElifDirective()) {
      look_at(token);
    }
  }

  /// In order. ParseLog cuts it back when it undoes a header.
  std::vector<Test> tests;

 private:
  void look_at(const clang::Token& token);
  void end_condition(clang::SourceLocation location);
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
  void MacroExpands(const clang::Token& name, const clang::MacroDefinition&, clang::SourceRange,
                    const clang::MacroArgs*) override;

  clang::Preprocessor& preprocessor_;
  const bool follows_gcc_;
  const clang::IdentifierInfo* const storage_order_;
  bool in_pragma_ = false;
  bool in_pack_pragma_ = false;
  /// Of the condition that is being read.
  std::vector<const clang::IdentifierInfo*> undefined_;
  std::vector<const clang::IdentifierInfo*> asked_about_;
  std::vector<clang::Token> numbers_;
};

}  // namespace abiparity
