// Works out the values of a header's constants. A macro has no value until it is used, so each is
// expanded, and read as an expression, by the parser that has just read the header.

#pragma once

#include <clang/Parse/Parser.h>

#include "model/constant.hpp"
#include "read/headers/integer_expression.hpp"
#include "read/headers/record_reader.hpp"

namespace abiparity {

/// Evaluates macros, enumerators and constexpr variables. The parser must rest at the end of input.
class ConstantReader {
 public:
  ConstantReader(clang::Parser& parser, ParseLog& log, RecordReader& records);

  /// Nothing, if it is no integer constant and cannot be one. Of function-like macros, only an
  /// ioctl is one.
  std::optional<Constant> read_macro(clang::IdentifierInfo& name, const clang::MacroInfo& macro);
  std::optional<Constant> read_variable(const clang::VarDecl& variable);
  void read_enumerators(const clang::EnumDecl& enumeration, const std::string& enum_name,
                        std::vector<Constant>& constants);

 private:
  bool may_make_ioctl(const clang::MacroInfo& macro,
                      llvm::SmallPtrSetImpl<const clang::MacroInfo*>& seen) const;
  ParseLog::Expansion expand(clang::IdentifierInfo& name, const clang::MacroInfo& macro);
  bool is_unknown(const clang::Token& token) const;
  std::string first_missing() const;
  bool calls_unknown_ioctl_macro(llvm::StringRef name) const;
  bool may_be_integer(llvm::StringRef name) const;
  bool evaluate(llvm::ArrayRef<clang::Token> tokens, Constant& constant);
  const clang::Expr* parse(llvm::ArrayRef<clang::Token> tokens);
  bool evaluate(const clang::Expr& expression, Constant& constant);
  void set_type(clang::QualType type, Constant& constant);
  void inspect(const clang::Stmt& node, Constant& constant);
  void measure(clang::QualType type, Constant& constant);
  void describe_initializer(const clang::Expr& initializer, Constant& constant);
  std::string text_of(clang::SourceRange range) const;

  clang::Parser& parser_;
  clang::Sema& sema_;
  clang::Preprocessor& preprocessor_;
  clang::ASTContext& context_;
  ParseLog& log_;
  RecordReader& records_;
  IntegerExpression integers_;
  std::vector<clang::Token> tokens_;
  /// The 1 that a function-like macro gets for each parameter.
  clang::Token sample_{};
};

}  // namespace abiparity
