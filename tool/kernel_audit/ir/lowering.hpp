// Turns Clang's statements and expressions into nodes. Whatever they refer to is queued, and
// lowered in its turn. lower.cpp has the symbols, and the other lower_*.cpp files the rest.

#pragma once

#include <clang/AST/Attr.h>

#include "kernel_audit/ir/declarations.hpp"

namespace abiparity::audit {

class Lowering {
 public:
  Lowering(clang::ASTContext& context, const std::vector<std::string>& kernel_folders,
           code::File& file)
      : context_(context),
        kernel_folders_(kernel_folders),
        file_(file),
        declared_(context, kernel_folders, file) {}

  void run();

 private:
  using Id = code::Id;
  using Expr = clang::Expr;
  using Stmt = clang::Stmt;

  Id symbol(const clang::DeclaratorDecl& declaration);
  /// For what has no declaration: a string, or a piece of assembly.
  Id unnamed_symbol(const std::string& name, code::Symbol traits);
  void define(const clang::DeclaratorDecl& declaration);
  void define_variable(const clang::VarDecl& declaration, code::Symbol& defined);
  Id slot(const clang::VarDecl& variable);
  Id label(const void* declaration);
  Id add(code::Node node, const Stmt& origin, llvm::ArrayRef<Id> children = {});
  Id integer(std::int64_t value, const Stmt& origin);

  Id statement(const Stmt* source);
  Id labelled(Id id, const Stmt& origin, Id target);
  Id choice(const Stmt& at, const Expr& condition, const Stmt* then, const Stmt* otherwise);
  Id repetition(const Stmt& at, const Expr* condition, const Stmt& body, const Expr* step);
  Id switch_on(const clang::SwitchStmt& selection);
  Id assembly(const clang::GCCAsmStmt& source);
  Id initialize(Id target, clang::QualType type, const Expr& initial);
  void add_elements(const Expr& initial, std::int64_t offset, const clang::FieldDecl* field,
                    llvm::SmallVectorImpl<Id>& parts);
  void add_designators(const Expr& initial);
  void bind(Id member, Id bound, std::uint32_t offset, const Expr& origin);

  Id value(const Expr& written);
  Id named_value(const Expr& expression);
  std::optional<std::int64_t> folded(const Expr& expression) const;
  Id conversion(const clang::CastExpr& cast);
  std::int64_t stride_of(const Expr& pointer);
  Id binary(const clang::BinaryOperator& at);
  Id union_copy(const clang::BinaryOperator& at);
  Id unary(const clang::UnaryOperator& at);
  Id offset_of(const clang::OffsetOfExpr& at);
  Id call_of(const clang::CallExpr& call);
  bool is_tracepoint(const clang::FunctionDecl& function) const;
  Id checked_arithmetic(const clang::CallExpr& call);
  Id temporary(clang::QualType type, const Stmt& origin);
  Id object(const Expr& written);
  Id loaded(const Expr& expression);
  Id address_of(const Expr& at, Id object);
  Id changed_object(const Expr& expression);
  void mark_if_arm(Id member);
  void mark_read(Id object);

  clang::ASTContext& context_;
  const std::vector<std::string>& kernel_folders_;
  code::File& file_;
  Declarations declared_;
  llvm::DenseMap<const clang::Decl*, Id> symbols_;
  llvm::StringMap<Id> unnamed_symbols_;
  /// Entry n is symbol n + 1; null if it has no declaration.
  std::vector<const clang::DeclaratorDecl*> queue_;
  std::vector<std::pair<Id, Id>> calls_;
  std::vector<Id> written_;

  // About the symbol that is being defined.
  Id owner_ = 0;
  llvm::DenseMap<const clang::VarDecl*, Id> slots_;
  std::vector<code::Slot> frame_;
  llvm::DenseMap<const void*, Id> labels_;
  llvm::DenseSet<Id> jump_targets_;
  Id label_count_ = 0;
  Id break_ = 0;
  Id continue_ = 0;
  bool in_table_ = false;
  bool holds_dispatch_ = false;
};

}  // namespace abiparity::audit
