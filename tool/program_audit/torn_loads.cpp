// A 64-bit word that a 32-bit program loads in two halves while the kernel may be writing it.

#include <clang/Basic/TargetInfo.h>
#include <llvm/Support/Regex.h>

#include "program_audit/function_audit.hpp"
#include "program_audit/library_types.hpp"

namespace abiparity {
namespace {

using namespace clang;
using Kind = ProgramFault::Kind;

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

bool has_short_sibling(const FunctionAudit& audit, const Stmt* statement,
                       const SharedMember& member) {
  if (!statement) return false;
  const auto* access = dyn_cast<MemberExpr>(statement);
  if (access && audit.bits(access->getType()) == 32 &&
      access->getMemberDecl()->getDeclContext() == member.field->getParent()) {
    return true;
  }
  return llvm::any_of(statement->children(),
                      [&](const Stmt* child) { return has_short_sibling(audit, child, member); });
}

/// Whether a 32-bit count in the member's record is compared with an earlier reading.
bool compares_count(const FunctionAudit& audit, const Stmt* statement, const SharedMember& member) {
  if (!statement) return false;
  if (const auto* test = dyn_cast<BinaryOperator>(statement); test && test->isEqualityOp()) {
    return !audit.value(test->getRHS()).is_constant && has_short_sibling(audit, test, member);
  }
  return llvm::any_of(statement->children(),
                      [&](const Stmt* child) { return compares_count(audit, child, member); });
}

const Stmt* loop_around(const FunctionAudit& audit, const Stmt* inner) {
  while (inner && !isa<DoStmt, WhileStmt, ForStmt>(inner)) inner = audit.parents.getParent(inner);
  return inner;
}

/// Whether the load is repeated until such a count stays the same. None guards the words that are
/// known to be live.
bool is_sequence_locked(const FunctionAudit& audit, const Expr& load, const SharedMember& member) {
  const Stmt* loop = member.is_live ? nullptr : loop_around(audit, &load);
  const auto* repeat = dyn_cast_or_null<DoStmt>(loop);
  return (repeat && has_short_sibling(audit, repeat->getCond(), member)) ||
         compares_count(audit, loop, member);
}

/// Whether a flag such as `kernel_is_64_bit` is known to be false. A 32-bit kernel leaves the high
/// half alone.
bool is_on_32_bit_kernel(const FunctionAudit& audit) {
  static const llvm::Regex flag("kernel.*64|64.*kernel", llvm::Regex::IgnoreCase);
  bool is_false = false;
  audit.state->for_each_difference({}, [&](const Place& place) {
    is_false |=
        audit.state->find(place)->largest == 0 && flag.match(place.back()->getNameAsString());
  });
  return is_false;
}

void check_load(FunctionAudit& audit, const Expr& load, const SharedMember* member, Kind kind,
                bool is_volatile) {
  if (!member || !(member->is_live || (is_volatile && member->may_be_live))) return;
  // x32 and mipsn32 have 64-bit registers. The low half alone cannot tear.
  const TargetInfo& target = audit.context.getTargetInfo();
  if (target.getTriple().isArch64Bit() || audit.is_cut_to_low_half(load)) return;
  if (is_sequence_locked(audit, load, *member) || is_on_32_bit_kernel(audit)) return;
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
  if (loop_around(audit, &test)) audit.read_until_stable.insert(member);
}

/// These read the word that they are given by address or by reference.
void check_loading_call(FunctionAudit& audit, const CallExpr& call) {
  if (is_memory_copy(call) && audit.value(call.getArg(2)).largest >= 8) {
    check_load(audit, call, audit.value(call.getArg(1)).points_to, Kind::PlainLoad, false);
  } else if (llvm::is_contained({"min", "max"}, library_function_name(call.getDirectCallee()))) {
    for (const Expr* argument : call.arguments()) {
      if (argument->isLValue())
        check_load(audit, call, member_at(audit, argument), Kind::PlainLoad, false);
    }
  }
}

}  // namespace

void check_torn_loads(FunctionAudit& audit, const Expr& expression) {
  if (const auto* call = dyn_cast<CallExpr>(&expression)) return check_loading_call(audit, *call);
  if (const auto* test = dyn_cast<BinaryOperator>(&expression)) {
    return note_repeated_reading(audit, *test);
  }
  if (audit.bits(expression.getType()) != 64 || !expression.getType()->isIntegerType()) return;
  if (const auto* cast = dyn_cast<CastExpr>(&expression);
      cast && cast->getCastKind() == CK_LValueToRValue) {
    const Expr* object = cast->getSubExpr();
    check_load(audit, *cast, member_at(audit, object), Kind::PlainLoad,
               object->getType().isVolatileQualified());
  } else if (const auto* block = dyn_cast<StmtExpr>(&expression)) {
    if (const Expr* address = address_read_once(*block, audit.context)) {
      check_load(audit, *block, audit.value(address).points_to, Kind::PlainLoad, true);
    }
  } else if (const auto* atomic = dyn_cast<AtomicExpr>(&expression);
             atomic && audit.context.getTargetInfo().getMaxAtomicInlineWidth() < 64) {
    const Expr* address = atomic->getPtr()->IgnoreParenImpCasts();
    const QualType word = address->getType()->getPointeeType();
    check_load(audit, *atomic, audit.value(address).points_to, Kind::EmulatedAtomicLoad,
               !word.isNull() && word.isVolatileQualified());
  }
}

}  // namespace abiparity
