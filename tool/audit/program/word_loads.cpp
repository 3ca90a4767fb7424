// 64-bit words that a 32-bit program reads from memory in halves: through a pointer to long, or by
// a plain load while the kernel may be writing them.

#include <clang/AST/ExprCXX.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/TargetInfo.h>

#include "audit/program/function_audit.hpp"

namespace abiparity {
namespace {

using namespace clang;
using Kind = ProgramFault::Kind;

bool is_short_word(const FunctionAudit& audit, QualType type) {
  return !type.isNull() && !type->isEnumeralType() && audit.bits(type) == 32 &&
         !is_plainly_fixed(type);
}

/// Bit N of a bitmap is in one place on a little-endian machine, however wide its words are.
bool is_used_as_bitmap(const FunctionAudit& audit, const Expr& pointer,
                       const SharedMember* member) {
  if (member && member->role == Role::Bitmask) return true;
  const auto* call = dyn_cast_or_null<CallExpr>(audit.parents.getParentIgnoreParenCasts(&pointer));
  const FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
  return callee && callee->getIdentifier() && callee->getName().contains_insensitive("bit");
}

void report_words(FunctionAudit& audit, const Expr& where, const Flow& words, QualType as) {
  if (!words.points_to_words) return;
  const bool is_bitmap = is_used_as_bitmap(audit, where, words.points_to);
  if (is_bitmap && audit.context.getTargetInfo().isLittleEndian()) return;
  audit.report(is_bitmap ? Kind::BitmapAsLongs : Kind::WordsAsLongs, where, audit.spelling(as),
               words.points_to);
}

void check_pointer_cast(FunctionAudit& audit, const CastExpr& cast) {
  const QualType target = cast.getType()->getPointeeType();
  if (is_short_word(audit, target))
    report_words(audit, cast, audit.value(cast.getSubExpr()), target);
}

void check_copy(FunctionAudit& audit, const CallExpr& call) {
  const FunctionDecl* callee = call.getDirectCallee();
  const unsigned kind = callee && call.getNumArgs() >= 2 ? callee->getMemoryFunctionKind() : 0;
  if (kind != Builtin::BImemcpy && kind != Builtin::BImemmove) return;
  const QualType target = call.getArg(0)->IgnoreParenImpCasts()->getType();
  const QualType element =
      audit.context.getBaseElementType(target->isPointerType() ? target->getPointeeType() : target);
  if (is_short_word(audit, element))
    report_words(audit, call, audit.value(call.getArg(1)), element);
}

/// The shared member that an lvalue is, whether it is named or reached through a pointer.
const SharedMember* member_at(const FunctionAudit& audit, const Expr* object) {
  object = object->IgnoreParenCasts();
  if (const auto* access = dyn_cast<MemberExpr>(object)) {
    return audit.shared.find(access->getMemberDecl());
  }
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(object)) {
    return audit.value(element->getBase()).points_to;
  }
  if (const auto* name = dyn_cast<DeclRefExpr>(object)) {
    return name->getDecl()->getType()->isReferenceType() ? audit.value(name).member : nullptr;
  }
  const auto* operation = dyn_cast<UnaryOperator>(object);
  if (!operation || operation->getOpcode() != UO_Deref) return nullptr;
  return audit.value(operation->getSubExpr()).points_to;
}

unsigned count_short_siblings(const FunctionAudit& audit, const Stmt* statement,
                              const SharedMember& member) {
  if (!statement) return 0;
  const auto* access = dyn_cast<MemberExpr>(statement);
  unsigned count = access && audit.bits(access->getType()) == 32 &&
                   access->getMemberDecl()->getDeclContext() == member.field->getParent();
  for (const Stmt* child : statement->children())
    count += count_short_siblings(audit, child, member);
  return count;
}

/// Whether the load is repeated until a 32-bit count in its record stays the same. No such count
/// guards the words that a spec calls live.
bool is_sequence_locked(const FunctionAudit& audit, const Expr& load, const SharedMember& member) {
  const Stmt* loop = &load;
  while (loop && !isa<DoStmt>(loop)) loop = audit.parents.getParent(loop);
  return loop && !member.is_live &&
         count_short_siblings(audit, cast<DoStmt>(loop)->getCond(), member) > 0;
}

void check_load(FunctionAudit& audit, const Expr& load, const SharedMember* member, Kind kind) {
  if (!member || (!member->is_live && !member->is_volatile)) return;
  // x32 and mipsn32 have 64-bit registers. The low half alone cannot tear.
  const TargetInfo& target = audit.context.getTargetInfo();
  if (target.getTriple().isArch64Bit() || audit.is_cut_to_low_half(load)) return;
  if (is_sequence_locked(audit, load, *member)) return;
  FaultSite& site = audit.report(kind, load, "", member);
  if (isa<CastExpr>(load) && target.getMaxAtomicInlineWidth() >= 64) {
    audit.add_edit(
        site, load.getSourceRange(),
        "__atomic_load_n(&" + audit.source_text(load.getSourceRange()) + ", __ATOMIC_ACQUIRE)");
  }
}

/// `while (first != second)` reads a word until two readings agree.
void note_repeated_reading(FunctionAudit& audit, const BinaryOperator& test) {
  if (!test.isEqualityOp() || audit.bits(test.getLHS()->getType()) != 64) return;
  const SharedMember* member = audit.value(test.getLHS()).member;
  if (!member || member != audit.value(test.getRHS()).member) return;
  const Stmt* loop = &test;
  while (loop && !isa<DoStmt, WhileStmt, ForStmt>(loop)) loop = audit.parents.getParent(loop);
  if (loop) audit.read_until_stable.insert(member);
}

}  // namespace

void check_word_loads(FunctionAudit& audit, const Expr& expression) {
  if (const auto* call = dyn_cast<CallExpr>(&expression)) return check_copy(audit, *call);
  if (const auto* test = dyn_cast<BinaryOperator>(&expression)) {
    return note_repeated_reading(audit, *test);
  }
  const auto* cast = dyn_cast<CastExpr>(&expression);
  if (cast && cast->getCastKind() == CK_BitCast) return check_pointer_cast(audit, *cast);
  if (audit.bits(expression.getType()) != 64 || !expression.getType()->isIntegerType()) return;

  if (cast && cast->getCastKind() == CK_LValueToRValue) {
    check_load(audit, *cast, member_at(audit, cast->getSubExpr()), Kind::PlainLoad);
  } else if (const auto* block = dyn_cast<StmtExpr>(&expression)) {
    if (const Expr* address = address_read_once(*block, audit.context)) {
      check_load(audit, *block, audit.value(address).points_to, Kind::PlainLoad);
    }
  } else if (const auto* atomic = dyn_cast<AtomicExpr>(&expression);
             atomic && audit.context.getTargetInfo().getMaxAtomicInlineWidth() < 64) {
    check_load(audit, *atomic, audit.value(atomic->getPtr()).points_to, Kind::EmulatedAtomicLoad);
  }
}

}  // namespace abiparity
