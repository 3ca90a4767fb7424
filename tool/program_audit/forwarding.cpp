// A shared 64-bit member that the standard library narrows on the program's behalf, as in
// `addresses.emplace_back(sample.ip)`. The program's own code has no conversion to show for it.

#include "program_audit/function_audit.hpp"
#include "program_audit/library_types.hpp"

namespace abiparity {
namespace {

using namespace clang;
using Arguments = ArrayRef<const Expr*>;

/// A template's argument has lost its typedef, so only the 64-bit side can tell `size_t` from
/// `int`.
bool is_short_integer(const FunctionAudit& audit, QualType type) {
  return type.getNonReferenceType()->isIntegerType() && audit.bits(type) == 32;
}

void check_parts(FunctionAudit& audit, Arguments arguments, ArrayRef<QualType> parts) {
  for (const auto& [argument, part] : llvm::zip(arguments, parts)) {
    if (audit.bits(argument->getType()) != 64 || !is_short_integer(audit, part)) continue;
    const Flow flow = audit.value(argument);
    if (!flow.member) continue;
    audit.report(ProgramFault::Kind::Narrowed, *argument, audit.spelling(part), flow.member)
        .fault.may_fit = flow.may_fit;
  }
}

/// Each of the words from `first` on becomes an element of `target`.
void check_range(FunctionAudit& audit, const Expr& first, QualType target) {
  const QualType element = element_of(target);
  if (!is_short_integer(audit, element) || audit.bits(element_of(first.getType())) != 64) return;
  const SharedMember* member = audit.value(&first).points_to;
  if (member && !member->is_bounded) {
    audit.report(ProgramFault::Kind::Narrowed, first, audit.spelling(element), member);
  }
}

void check_library_call(FunctionAudit& audit, const CallExpr& call) {
  const std::string name = library_function_name(call.getDirectCallee());
  const Arguments arguments(call.getArgs(), call.getNumArgs());
  if (name.empty() || arguments.empty()) return;
  const Expr* object = object_of(call);
  if (!object) {
    if (llvm::is_contained({"make_unique", "make_shared", "make_optional"}, name)) {
      check_parts(audit, arguments, parts_of(element_of(call.getType()), arguments.size()));
    } else if (llvm::is_contained({"copy", "copy_n", "accumulate", "reduce"}, name)) {
      check_range(audit, *arguments[0], call.getType());
    }
    return;
  }
  const QualType held = object->IgnoreImpCasts()->getType();
  const QualType container = held->isPointerType() ? held->getPointeeType() : held;
  if (StringRef(name).contains("emplace") || name == "insert_or_assign") {
    check_parts(audit, arguments, emplaced_parts_of(container, arguments.size()));
  } else if (name == "operator=" && isa<CXXOperatorCallExpr>(call)) {
    check_parts(audit, arguments.drop_front(), parts_of(container, 1));
  } else if ((name == "assign" || name == "insert") && arguments.size() >= 2) {
    check_range(audit, *arguments.take_back(2).front(), container);
  }
}

}  // namespace

void check_forwarding(FunctionAudit& audit, const Expr& expression) {
  if (const auto* call = dyn_cast<CallExpr>(&expression)) return check_library_call(audit, *call);
  const auto* construction = dyn_cast<CXXConstructExpr>(&expression);
  const QualType type = expression.getType();
  if (!construction || library_class_name(type).empty()) return;
  const Arguments arguments(construction->getArgs(), construction->getNumArgs());
  check_parts(audit, arguments, parts_of(type, arguments.size()));
  if (arguments.size() >= 2) check_range(audit, *arguments[0], type);
}

}  // namespace abiparity
