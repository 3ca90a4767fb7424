// Fills a code::File with what its statements refer to: strings, places, types, fields and named
// constants. Each is added once. Only lower.cpp uses it.

#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/AST/TypeLoc.h>

#include "kernel_audit/ir/code.hpp"

namespace abiparity::audit {

std::optional<code::Operator> operator_of(clang::BinaryOperatorKind kind);

class Declarations {
 public:
  Declarations(clang::ASTContext& context, const std::vector<std::string>& kernel_folders,
               code::File& file);

  code::Id string(llvm::StringRef content);
  code::Place place(clang::SourceLocation location);
  /// With the fields of the record that it is or points to.
  code::Id type(clang::QualType type);
  /// For a variable or a member that is an array, with the formulas of its extents.
  code::Id type_of(const clang::Expr& expression);
  code::Id field(const clang::FieldDecl& field);
  /// The name that a constant expression goes by, or 0. An ioctl inside it comes first.
  code::Id named_constant(const clang::Expr& expression);
  /// A constant without a name for the size of a long, or for a size or an offset that a programs'
  /// record gives and that may depend on the ABI. Else 0.
  code::Id measure(const clang::Expr& expression);

 private:
  struct Macro {
    llvm::StringRef name;
    bool takes_arguments = false;
    bool is_ioctl = false;
    clang::SourceLocation definition;
  };

  code::Id path_of(clang::FileID id);
  code::Id outline(clang::QualType type);
  void describe_integer(clang::QualType type, code::Type& result);
  void complete(code::Id id, clang::QualType type);
  void add_fields(code::Id id, const clang::RecordDecl& record);
  Macro macro_behind(const clang::Expr& expression) const;
  void look_inside(const clang::Stmt& statement, code::NamedConstant& constant, int depth);
  code::Id find_name(const clang::Expr& expression, bool ioctls_only);

  // formulas.cpp. A formula is 0 if the value is the same on every ABI.
  code::Id formula(const clang::Expr& written);
  code::Id new_formula(const clang::Expr& expression);
  code::Id operand(const clang::Expr& expression);
  code::Id add_formula(code::Formula formula, clang::QualType type);
  code::Id enumerator_formula(const clang::EnumConstantDecl& enumerator);
  code::Id offset_formula(const clang::OffsetOfExpr& offset);
  code::Id align_formula(const clang::Decl& declaration);
  /// With the formulas of its extents, which Clang keeps only where the type is written.
  code::Id written_type(clang::QualType type, const clang::TypeSourceInfo* written);
  code::Id with_extents(code::Id id, clang::TypeLoc written);
  code::Id measured_type(const clang::UnaryExprOrTypeTraitExpr& size);
  /// The array of longs that a size such as `BITS_TO_LONGS(n) * sizeof(long)` stands for, or 0.
  code::Id measured_bitmap(const clang::Expr& size);

  clang::ASTContext& context_;
  const clang::SourceManager& sources_;
  const std::vector<std::string>& kernel_folders_;
  code::File& file_;
  llvm::StringMap<code::Id> strings_;
  llvm::DenseMap<clang::FileID, code::Id> paths_;
  /// The programs' headers that ask how wide the machine is, and whether each is the kernel's.
  llvm::DenseMap<code::Id, bool> asking_headers_;
  llvm::DenseMap<void*, code::Id> types_;
  llvm::DenseMap<const clang::Decl*, code::Id> arrays_;
  llvm::DenseSet<code::Id> completed_;
  llvm::DenseMap<const clang::Expr*, code::Id> formulas_;
  llvm::DenseMap<std::pair<code::Id, std::int64_t>, code::Id> constants_;
};

}  // namespace abiparity::audit
