#include "read/headers/code_digest.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>
#include <llvm/Support/xxhash.h>

namespace abiparity {
namespace {

using llvm::dyn_cast;

class Summary {
 public:
  explicit Summary(const clang::ASTContext& context) : context_(context) {}

  void add(const clang::Stmt* node) {
    // A member that no value is given for is zero, however many there are.
    if (!node || llvm::isa<clang::ImplicitValueInitExpr>(node)) return;
    if (const auto* cast = dyn_cast<clang::ImplicitCastExpr>(node)) {
      // `long` to `long long` is a conversion on paper alone where both have 64 bits.
      if (shape_of(cast->getType()) == shape_of(cast->getSubExpr()->getType()))
        return add(cast->getSubExpr());
    }
    out_ << '(' << node->getStmtClassName();
    if (const auto* expression = dyn_cast<clang::Expr>(node))
      out_ << shape_of(expression->getType());
    if (const auto* number = dyn_cast<clang::IntegerLiteral>(node)) out_ << number->getValue();
    if (const auto* size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(node))
      out_ << shape_of(size->getTypeOfArgument());
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(node)) add_value(*name->getDecl());
    if (const auto* list = dyn_cast<clang::InitListExpr>(node)) add_targets(*list);
    for (const clang::Stmt* child : node->children()) add(child);
    out_ << ')';
  }

  std::uint64_t digest() const { return llvm::xxh3_64bits(text_); }

 private:
  std::string shape_of(clang::QualType type) const {
    if (type.isNull() || type->isDependentType()) return "?";
    if (const auto* array = context_.getAsConstantArrayType(type)) {
      return std::to_string(array->getZExtSize()) + "x" + shape_of(array->getElementType());
    }
    if (type->isPointerType()) return "*" + shape_of(type->getPointeeType());
    if (!type->isArithmeticType()) return type.getCanonicalType()->getTypeClassName();
    return (type->isFloatingType()        ? "f"
            : type->isSignedIntegerType() ? "s"
                                          : "u") +
           std::to_string(context_.getTypeSize(type));
  }

  void add_value(const clang::ValueDecl& named) {
    if (const auto* enumerator = dyn_cast<clang::EnumConstantDecl>(&named))
      out_ << enumerator->getInitVal();
  }

  void add_targets(const clang::InitListExpr& list) {
    const clang::RecordDecl* record =
        list.getType().isNull() ? nullptr : list.getType()->getAsRecordDecl();
    if (!record || record->isUnion()) return;
    const auto* with_bases = dyn_cast<clang::CXXRecordDecl>(record);
    auto values = list.inits().drop_front(
        std::min(with_bases ? with_bases->getNumBases() : 0, list.getNumInits()));
    for (const clang::FieldDecl* field : record->fields()) {
      if (field->isUnnamedBitField() || values.empty()) continue;
      if (!llvm::isa_and_nonnull<clang::ImplicitValueInitExpr>(values.front()))
        out_ << '.' << field->getName();
      values = values.drop_front();
    }
  }

  const clang::ASTContext& context_;
  std::string text_;
  llvm::raw_string_ostream out_{text_};
};

}  // namespace

std::optional<std::uint64_t> code_digest(const clang::Decl& declaration) {
  Summary summary(declaration.getASTContext());
  if (const auto* function = dyn_cast<clang::FunctionDecl>(&declaration)) {
    if (!function->doesThisDeclarationHaveABody() || function->isImplicit()) return std::nullopt;
    if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(function)) {
      for (const clang::CXXCtorInitializer* initializer : constructor->inits())
        summary.add(initializer->getInit());
    }
    summary.add(function->getBody());
    return summary.digest();
  }
  // An integer is a constant, and is proven as one.
  const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
  if (!variable || !variable->hasInit() || variable->getType()->isIntegralOrEnumerationType())
    return std::nullopt;
  summary.add(variable->getInit());
  return summary.digest();
}

}  // namespace abiparity
