// A shared 64-bit member whose value passes through a long, a size_t or a pointer.

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/FormatString.h>
#include <clang/AST/TypeLoc.h>

#include "program_audit/function_audit.hpp"

namespace abiparity {
namespace {

using namespace clang;
using Kind = ProgramFault::Kind;

/// Whether it is short here and may not be on the 64-bit side, which has the last word on that.
bool may_be_word_sized(const FunctionAudit& audit, QualType type) {
  return audit.bits(type) == 32 && !is_plainly_fixed(type);
}

/// Gives the member's own type to a variable that is declared alone and set from it.
void widen_variable(FunctionAudit& audit, FaultSite& site, const CastExpr& cast,
                    const SharedMember& member) {
  const auto* statement = dyn_cast_or_null<DeclStmt>(audit.parents.getParentIgnoreParens(&cast));
  const auto* variable = statement && statement->isSingleDecl()
                             ? dyn_cast<VarDecl>(statement->getSingleDecl())
                             : nullptr;
  if (!variable || !variable->getType()->isIntegerType()) return;
  const QualType word = member.word;
  const bool keeps_sign = word->isSignedIntegerType() == variable->getType()->isSignedIntegerType();
  const char* other = word->isSignedIntegerType() ? "unsigned long long" : "long long";
  audit.add_edit(site, variable->getTypeSourceInfo()->getTypeLoc().getSourceRange(),
                 keeps_sign ? audit.spelling(word) : other);
}

void check_cast(FunctionAudit& audit, const CastExpr& cast) {
  if (cast.getCastKind() != CK_IntegralCast && cast.getCastKind() != CK_IntegralToPointer) return;
  const Expr* operand = cast.getSubExpr();
  if (audit.bits(operand->getType()) != 64 || !may_be_word_sized(audit, cast.getType())) return;
  const Flow flow = audit.value(operand);
  if (!flow.member || audit.is_cut_to_low_half(cast)) return;
  const auto* implicit = dyn_cast<ImplicitCastExpr>(&cast);
  const bool is_explicit = !implicit || implicit->isPartOfExplicitCast();
  // A cast says that its author knows the value to fit. Only a role says otherwise.
  if (is_explicit && (!flow.member->role || flow.may_fit)) return;
  FaultSite& site = audit.report(is_explicit ? Kind::NarrowedByCast : Kind::Narrowed, *operand,
                                 audit.spelling(cast.getType()), flow.member);
  site.fault.may_fit = flow.may_fit;
  if (!is_explicit) widen_variable(audit, site, cast, *flow.member);
}

/// `total += sample->period` converts back to the type of `total` with no cast in the tree.
void check_update(FunctionAudit& audit, const CompoundAssignOperator& update) {
  const QualType type = update.getLHS()->getType();
  if (type->isPointerType() || !may_be_word_sized(audit, type) ||
      audit.bits(update.getComputationResultType()) != 64) {
    return;
  }
  const Flow flow = audit.evaluator.computed(update, *audit.state);
  if (!flow.member) return;
  // What is taken from a long, as in `left -= record->size`, is usually part of it.
  audit.report(Kind::NarrowedInSum, update, audit.spelling(type), flow.member).fault.may_fit =
      flow.may_fit;
}

class FormatCheck : public analyze_format_string::FormatStringHandler {
 public:
  FormatCheck(FunctionAudit& audit, ArrayRef<const Expr*> arguments)
      : audit_(audit), arguments_(arguments) {}

  bool HandlePrintfSpecifier(const analyze_printf::PrintfSpecifier& conversion, const char* text,
                             unsigned length, const TargetInfo& /*target*/) override {
    using Length = analyze_format_string::LengthModifier;
    if (!conversion.consumesDataArgument() || conversion.getArgIndex() >= arguments_.size()) {
      return true;
    }
    const bool takes_long = llvm::is_contained({Length::AsLong, Length::AsSizeT, Length::AsPtrDiff},
                                               conversion.getLengthModifier().getKind()) ||
                            conversion.getConversionSpecifier().getKind() ==
                                analyze_format_string::ConversionSpecifier::pArg;
    const Expr* argument = arguments_[conversion.getArgIndex()];
    if (!takes_long || audit_.bits(audit_.context.LongTy) == 64 ||
        audit_.bits(argument->getType()) != 64) {
      return true;
    }
    // Even a small value takes two argument slots, so a bounded member counts too.
    const auto* access = dyn_cast<MemberExpr>(argument->IgnoreParenImpCasts());
    const SharedMember* member = access ? audit_.shared.find(access->getMemberDecl()) : nullptr;
    if (!member) member = audit_.value(argument).member;
    if (member) audit_.report(Kind::NarrowedByFormat, *argument, {text, length}, member);
    return true;
  }

 private:
  FunctionAudit& audit_;
  ArrayRef<const Expr*> arguments_;
};

void check_format(FunctionAudit& audit, const CallExpr& call) {
  const FunctionDecl* callee = call.getDirectCallee();
  const auto* format = callee ? callee->getAttr<FormatAttr>() : nullptr;
  if (!format || !format->getType()->getName().contains("printf") || format->getFirstArg() == 0) {
    return;
  }
  // The attribute counts from 1, and counts `this`.
  const int first = 1 + (isa<CXXMemberCallExpr>(call) ? 1 : 0);
  const ArrayRef arguments(call.getArgs(), call.getNumArgs());
  if (static_cast<std::size_t>(format->getFirstArg() - first) > arguments.size()) return;
  const auto* literal = dyn_cast<clang::StringLiteral>(
      arguments[format->getFormatIdx() - first]->IgnoreParenImpCasts());
  if (!literal || literal->getCharByteWidth() != 1) return;
  FormatCheck check(audit, arguments.drop_front(format->getFirstArg() - first));
  analyze_format_string::ParsePrintfString(check, literal->getString().begin(),
                                           literal->getString().end(), audit.context.getLangOpts(),
                                           audit.context.getTargetInfo(), false);
}

/// `x >> 32` takes the high half, and `(size_t)x != x` tests that there is none.
void note_high_half(FunctionAudit& audit, const BinaryOperator& operation) {
  if (audit.bits(operation.getLHS()->getType()) != 64) return;
  if (operation.getOpcode() != BO_Shr && !operation.isEqualityOp()) return;
  const Flow left = audit.value(operation.getLHS());
  const Flow right = audit.value(operation.getRHS());
  const bool is_split = operation.getOpcode() == BO_Shr && right.is_constant && right.largest == 32;
  if (left.member && (is_split || left.member == right.narrowed_from)) {
    audit.high_half_handled.insert(left.member);
  }
  if (right.member && right.member == left.narrowed_from) {
    audit.high_half_handled.insert(right.member);
  }
}

}  // namespace

void check_narrowing(FunctionAudit& audit, const Expr& expression) {
  if (const auto* it = dyn_cast<CastExpr>(&expression)) return check_cast(audit, *it);
  if (const auto* it = dyn_cast<CompoundAssignOperator>(&expression))
    return check_update(audit, *it);
  if (const auto* it = dyn_cast<BinaryOperator>(&expression)) return note_high_half(audit, *it);
  if (const auto* it = dyn_cast<CallExpr>(&expression)) check_format(audit, *it);
}

}  // namespace abiparity
