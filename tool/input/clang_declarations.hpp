// Questions about declarations, put so that each Clang from 19 on takes them.

#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

namespace abiparity {

inline clang::QualType declared_type(const clang::TypeDecl& declaration) {
  return declaration.getASTContext().getTypeDeclType(&declaration);
}

inline unsigned bit_field_width(const clang::FieldDecl& field) {
  return field.getBitWidth()->EvaluateKnownConstInt(field.getASTContext()).getZExtValue();
}

}  // namespace abiparity
