// Values that are made in a 32-bit long or pointer and then used in 64 bits. The high half is then
// a copy of the sign, or zeros, where the 64-bit program has the bits that its author meant.

#include <clang/AST/TypeLoc.h>

#include "program_audit/function_audit.hpp"

namespace abiparity {
namespace {

using namespace clang;
using Kind = ProgramFault::Kind;

std::string unsigned_pointer_type(const FunctionAudit& audit) {
  const ASTContext& context = audit.context;
  const bool is_declared =
      !context.getTranslationUnitDecl()->lookup(&context.Idents.get("uintptr_t")).empty();
  return is_declared ? "uintptr_t" : "unsigned long";
}

/// Whether the value goes straight from `inner` to `outer`. If it rests in a variable on the way,
/// that needs a wider type too, and an edit of `inner` alone would only hide the fault.
bool is_inside(const FunctionAudit& audit, const Stmt* inner, const Stmt& outer) {
  while (inner && inner != &outer && !isa<DeclStmt>(inner)) inner = audit.parents.getParent(inner);
  return inner == &outer;
}

void check_pointer(FunctionAudit& audit, const CastExpr& cast) {
  const Expr* pointer = cast.getSubExpr();
  if (audit.bits(pointer->getType()) >= 64 || !audit.value(&cast).was_pointer ||
      audit.is_cut_to_low_half(cast)) {
    return;
  }
  FaultSite& site = audit.report(Kind::PointerWidened, cast, audit.spelling(cast.getType()),
                                 audit.destination_of(cast));
  if (const auto* written = dyn_cast<CStyleCastExpr>(&cast)) {
    audit.add_edit(site, written->getRParenLoc(), ")(" + unsigned_pointer_type(audit) + ")");
  }
}

void report_signed_pointer(FunctionAudit& audit, const CastExpr& widening, const Expr& source) {
  FaultSite& site = audit.report(Kind::PointerWidenedAsSigned, widening,
                                 audit.spelling(source.getType()), audit.destination_of(widening));
  const auto* written = dyn_cast<ExplicitCastExpr>(&source);
  if (written && is_inside(audit, &source, widening)) {
    audit.add_edit(site, written->getTypeInfoAsWritten()->getTypeLoc().getSourceRange(),
                   unsigned_pointer_type(audit));
  }
}

void report_shift(FunctionAudit& audit, const CastExpr& widening, const BinaryOperator& shift) {
  const bool is_certain = shift.getRHS()->isEvaluatable(audit.context);
  const bool is_direct = is_inside(audit, &shift, widening);
  FaultSite& site = audit.report(is_certain ? Kind::ShiftOverflows : Kind::ShiftMayOverflow,
                                 is_direct ? static_cast<const Expr&>(shift) : widening,
                                 audit.spelling(shift.getType()), audit.destination_of(widening));
  const auto* literal = dyn_cast<IntegerLiteral>(shift.getLHS()->IgnoreParens());
  if (!literal || !is_direct) return;
  const std::string digits = audit.source_text(literal->getSourceRange());
  audit.add_edit(site, literal->getSourceRange(), StringRef(digits).rtrim("uUlL").str() + "ULL");
}

/// The `&` or `&=` of which the expression is an operand, and its other operand.
const Expr* masked_by(const FunctionAudit& audit, const Expr& mask) {
  const auto* operation =
      dyn_cast_or_null<BinaryOperator>(audit.parents.getParentIgnoreParens(&mask));
  if (!operation || (operation->getOpcode() != BO_And && operation->getOpcode() != BO_AndAssign)) {
    return nullptr;
  }
  return operation->getLHS()->IgnoreParens() == &mask ? operation->getRHS() : operation->getLHS();
}

void check_complement(FunctionAudit& audit, const Expr& use, const Flow& flow) {
  const Expr& complement = *flow.short_complement;
  const Expr* masked = masked_by(audit, use);
  const SharedMember* member = audit.destination_of(use);
  if (masked) {
    const Flow other = audit.value(masked);
    // `x & ~0UL` means to keep what fits a long.
    if (other.largest <= Flow::largest_32 ||
        (flow.is_constant && flow.largest == Flow::largest_32)) {
      return;
    }
    if (other.member) member = other.member;
    const auto* result = cast<Expr>(audit.parents.getParentIgnoreParens(&use));
    if (audit.is_cut_to_low_half(*result)) return;
  } else {
    const auto* store = dyn_cast_or_null<BinaryOperator>(audit.parents.getParentIgnoreParens(&use));
    // As the bound of a comparison, `~0UL` rightly says what fits a long.
    if (!member || member->is_bounded || (store && store->isRelationalOp())) return;
  }
  const bool is_direct = is_inside(audit, &complement, use);
  FaultSite& site = audit.report(masked ? Kind::ComplementMasks : Kind::ComplementStored, use,
                                 audit.spelling(complement.getType()), member);
  if (const auto* inversion = dyn_cast<UnaryOperator>(&complement); inversion && is_direct) {
    audit.add_edit(
        site, inversion->getOperatorLoc(),
        UnaryOperator::getOpcodeStr(inversion->getOpcode()).str() + "(unsigned long long)");
  }
}

}  // namespace

void check_widening(FunctionAudit& audit, const Expr& expression) {
  if (audit.bits(expression.getType()) != 64 || !expression.getType()->isIntegerType()) return;
  const auto* cast = dyn_cast<CastExpr>(&expression);
  if (!cast) return;
  if (cast->getCastKind() == CK_PointerToIntegral) return check_pointer(audit, *cast);
  const bool widens =
      cast->getCastKind() == CK_IntegralCast && audit.bits(cast->getSubExpr()->getType()) < 64;
  const Flow operand = widens ? audit.value(cast->getSubExpr()) : Flow{};
  if (operand.signed_pointer && !audit.is_cut_to_low_half(*cast)) {
    return report_signed_pointer(audit, *cast, *operand.signed_pointer);
  }
  if (operand.short_shift) return report_shift(audit, *cast, *operand.short_shift);
  // A complement does its harm where it masks, which may be long after it was widened.
  if (widens || masked_by(audit, *cast)) {
    if (const Flow flow = audit.value(cast); flow.short_complement)
      check_complement(audit, *cast, flow);
  }
}

}  // namespace abiparity
