// Keeps how a constant is worked out, where a 32-bit program's compiler would get another value.

#include <clang/AST/Attr.h>
#include <clang/Lex/Lexer.h>

#include "kernel_audit/ir/declarations.hpp"

namespace abiparity::audit {

using code::Formula;
using code::Id;
using code::Operator;
using llvm::dyn_cast;

std::optional<Operator> operator_of(clang::BinaryOperatorKind kind) {
  using namespace clang;
  constexpr std::array in_order{BO_Add, BO_Sub, BO_Mul, BO_Div, BO_Rem, BO_Shl, BO_Shr, BO_And,
                                BO_Or,  BO_Xor, BO_EQ,  BO_NE,  BO_LT,  BO_LE,  BO_GT,  BO_GE};
  const auto* found = llvm::find(in_order, kind);
  if (found == in_order.end()) return std::nullopt;
  return static_cast<Operator>(found - in_order.begin());
}

Id Declarations::add_formula(Formula formula, clang::QualType type) {
  formula.type = outline(type);
  file_.formulas.push_back(formula);
  return file_.formulas.size() - 1;
}

Id Declarations::formula(const clang::Expr& written) {
  const clang::Expr& expression = *written.IgnoreParens();
  if (!expression.getType()->isIntegralOrEnumerationType()) return 0;
  if (const auto known = formulas_.find(&expression); known != formulas_.end())
    return known->second;
  const Id id = new_formula(expression);
  return formulas_[&expression] = id;
}

/// The arm of a conditional that is not taken need not be a constant.
Id Declarations::operand(const clang::Expr& expression) {
  if (const Id id = formula(expression)) return id;
  clang::Expr::EvalResult result;
  const bool is_known = expression.EvaluateAsInt(result, context_);
  return add_formula({.value = is_known ? result.Val.getInt().extOrTrunc(64).getSExtValue() : 0},
                     expression.getType());
}

Id Declarations::new_formula(const clang::Expr& expression) {
  const clang::QualType type = expression.getType();
  const auto number = [&](std::int64_t value) { return add_formula({.value = value}, type); };
  const auto binary = [&](Operator arithmetic, Id left, Id right) {
    return add_formula({Formula::Kind::Binary, arithmetic, 0, {left, right}}, type);
  };
  const auto choice = [&](Id test, Id then, Id otherwise) {
    return add_formula({.kind = Formula::Kind::If, .parts = {test, then, otherwise}}, type);
  };
  if (const auto* size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(&expression)) {
    const Id measured = measured_type(*size);
    // GCC's __alignof__ prefers a scalar's size.
    const bool is_size =
        size->getKind() == clang::UETT_SizeOf || (size->getKind() == clang::UETT_PreferredAlignOf &&
                                                  size->getTypeOfArgument()->isScalarType());
    if (!file_.types[measured].is_wide) return 0;
    return add_formula(
        {.kind = is_size ? Formula::Kind::SizeOf : Formula::Kind::AlignOf, .parts = {measured}},
        type);
  }
  if (const auto* offset = dyn_cast<clang::OffsetOfExpr>(&expression))
    return offset_formula(*offset);
  if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&expression)) {
    const auto* enumerator = dyn_cast<clang::EnumConstantDecl>(reference->getDecl());
    return enumerator ? enumerator_formula(*enumerator) : 0;
  }
  if (const clang::SourceLocation at = expression.getBeginLoc();
      llvm::isa<clang::IntegerLiteral>(expression) && at.isMacroID() &&
      clang::Lexer::getImmediateMacroName(at, sources_, context_.getLangOpts()).ltrim('_') ==
          "BITS_PER_LONG") {
    return binary(
        Operator::Multiply, number(8),
        add_formula({.kind = Formula::Kind::SizeOf, .parts = {outline(context_.LongTy)}}, type));
  }
  if (!llvm::isa<clang::CastExpr, clang::ConstantExpr, clang::UnaryOperator, clang::BinaryOperator,
                 clang::ConditionalOperator>(expression))
    return 0;
  llvm::SmallVector<const clang::Expr*> children;
  for (const clang::Stmt* child : expression.children())
    children.push_back(llvm::cast<clang::Expr>(child));
  if (llvm::none_of(children, [&](const clang::Expr* it) { return formula(*it) != 0; })) return 0;
  llvm::SmallVector<Id> parts;
  for (const clang::Expr* child : children) parts.push_back(operand(*child));

  if (parts.size() == 3) return choice(parts[0], parts[1], parts[2]);
  if (const auto* operation = dyn_cast<clang::BinaryOperator>(&expression)) {
    if (const auto arithmetic = operator_of(operation->getOpcode()))
      return binary(*arithmetic, parts[0], parts[1]);
    const Id second = choice(parts[1], number(1), number(0));
    return operation->getOpcode() == clang::BO_LAnd ? choice(parts[0], second, number(0))
                                                    : choice(parts[0], number(1), second);
  }
  const auto* operation = dyn_cast<clang::UnaryOperator>(&expression);
  switch (operation ? operation->getOpcode() : clang::UO_Plus) {
    case clang::UO_Minus:
      return binary(Operator::Subtract, number(0), parts[0]);
    case clang::UO_Not:
      return binary(Operator::BitXor, parts[0], number(-1));
    case clang::UO_LNot:
      return choice(parts[0], number(0), number(1));
    default:
      return binary(Operator::Add, parts[0], number(0));
  }
}

/// One without a value of its own counts on from the last that has one.
Id Declarations::enumerator_formula(const clang::EnumConstantDecl& enumerator) {
  const clang::Expr* last = nullptr;
  std::int64_t steps = 0;
  for (const clang::EnumConstantDecl* it :
       llvm::cast<clang::EnumDecl>(enumerator.getDeclContext())->enumerators()) {
    ++steps;
    if (it->getInitExpr()) std::tie(last, steps) = std::pair(it->getInitExpr(), 0);
    if (it == &enumerator) break;
  }
  const Id start = last ? formula(*last) : 0;
  if (!start) return 0;
  const clang::QualType type = enumerator.getType();
  return add_formula(
      {.kind = Formula::Kind::Binary, .parts = {start, add_formula({.value = steps}, type)}}, type);
}

Id Declarations::offset_formula(const clang::OffsetOfExpr& offset) {
  const clang::QualType type = offset.getType();
  Id holder = written_type(offset.getTypeSourceInfo()->getType(), nullptr);
  if (!file_.types[holder].is_wide) return 0;
  Id sum = add_formula({}, type);
  for (unsigned i = 0; i < offset.getNumComponents(); ++i) {
    const clang::OffsetOfNode& step = offset.getComponent(i);
    Id part = 0;
    if (step.getKind() == clang::OffsetOfNode::Array) {
      holder = file_.types[holder].element;
      part = add_formula({Formula::Kind::Binary,
                          Operator::Multiply,
                          0,
                          {add_formula({.kind = Formula::Kind::SizeOf, .parts = {holder}}, type),
                           operand(*offset.getIndexExpr(step.getArrayExprIndex()))}},
                         type);
    } else {
      const Id member = file_.types[holder].first_field + step.getField()->getFieldIndex();
      holder = file_.fields[member].type;
      part = add_formula({.kind = Formula::Kind::OffsetOf, .parts = {member}}, type);
    }
    sum = add_formula({.kind = Formula::Kind::Binary, .parts = {sum, part}}, type);
  }
  return sum;
}

Id Declarations::align_formula(const clang::Decl& declaration) {
  for (const auto* stated : declaration.specific_attrs<clang::AlignedAttr>()) {
    if (stated->getAlignment(context_) != declaration.getMaxAlignment()) continue;
    if (stated->isAlignmentExpr())
      return stated->getAlignmentExpr() ? formula(*stated->getAlignmentExpr()) : 0;
    const Id model = written_type(stated->getAlignmentType()->getType(), nullptr);
    if (file_.types[model].is_wide)
      return add_formula({.kind = Formula::Kind::AlignOf, .parts = {model}}, context_.IntTy);
  }
  return 0;
}

Id Declarations::written_type(clang::QualType type, const clang::TypeSourceInfo* written) {
  const Id id = outline(type);
  complete(id, type);
  return written ? with_extents(id, written->getTypeLoc()) : id;
}

Id Declarations::with_extents(Id id, clang::TypeLoc written) {
  code::Type array = file_.types[id];
  if (array.kind != code::Type::Kind::Array) return id;
  const auto brackets = written.getUnqualifiedLoc().getAsAdjusted<clang::ArrayTypeLoc>();
  if (!brackets) {
    const auto* alias = written.getType()->getAs<clang::TypedefType>();
    const clang::TypeSourceInfo* meant = alias ? alias->getDecl()->getTypeSourceInfo() : nullptr;
    return meant ? with_extents(id, meant->getTypeLoc()) : id;
  }
  array.element = with_extents(array.element, brackets.getElementLoc());
  if (brackets.getSizeExpr() && array.size) array.count_formula = formula(*brackets.getSizeExpr());
  if (!array.count_formula && array.element == file_.types[id].element) return id;
  array.is_wide = true;
  file_.types.push_back(array);
  return file_.types.size() - 1;
}

Id Declarations::measured_type(const clang::UnaryExprOrTypeTraitExpr& size) {
  if (size.isArgumentType())
    return written_type(size.getTypeOfArgument(), size.getArgumentTypeInfo());
  return type_of(*size.getArgumentExpr());
}

Id Declarations::measured_bitmap(const clang::Expr& size) {
  const auto* product = dyn_cast<clang::BinaryOperator>(&size);
  if (!product || product->getOpcode() != clang::BO_Mul) return 0;
  for (const auto& [count, each] : {std::pair(product->getLHS(), product->getRHS()),
                                    std::pair(product->getRHS(), product->getLHS())}) {
    const auto* word = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(each->IgnoreParenCasts());
    clang::Expr::EvalResult words;
    if (!word || file_.types[measured_type(*word)].width != code::Type::Width::Long ||
        !formula(*count) || !count->EvaluateAsInt(words, context_) ||
        !words.Val.getInt().isIntN(16))
      continue;
    code::Type array = file_.types[type(
        context_.getConstantArrayType(word->getTypeOfArgument(), words.Val.getInt(), nullptr,
                                      clang::ArraySizeModifier::Normal, 0))];
    array.count_formula = formula(*count);
    file_.types.push_back(array);
    return file_.types.size() - 1;
  }
  return 0;
}

Id Declarations::type_of(const clang::Expr& expression) {
  if (!expression.getType()->isArrayType()) return type(expression.getType());
  const auto* named =
      llvm::dyn_cast_or_null<clang::DeclaratorDecl>(expression.getReferencedDeclOfCallee());
  if (!named || !context_.hasSameUnqualifiedType(named->getType(), expression.getType()))
    return type(expression.getType());
  if (const Id known = arrays_.lookup(named)) return known;
  const Id id = written_type(named->getType(), named->getTypeSourceInfo());
  return arrays_[named] = id;
}

}  // namespace abiparity::audit
