#include "program_audit/library_types.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>

namespace abiparity {
namespace {

using namespace clang;
using Types = llvm::SmallVector<QualType>;

bool is_in_library(const Decl& declaration) {
  return declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

const ClassTemplateSpecializationDecl* library_instance(QualType type) {
  const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      type.getNonReferenceType()->getAsCXXRecordDecl());
  return instance && is_in_library(*instance) ? instance : nullptr;
}

Types type_arguments(QualType type) {
  Types types;
  const auto* instance = library_instance(type);
  if (!instance) return types;
  for (const TemplateArgument& argument : instance->getTemplateArgs().asArray()) {
    const bool is_pack = argument.getKind() == TemplateArgument::Pack;
    for (const TemplateArgument& it : is_pack ? argument.pack_elements() : ArrayRef(argument)) {
      if (it.getKind() == TemplateArgument::Type) types.push_back(it.getAsType());
    }
  }
  return types;
}

/// The parameters of the one constructor that takes so many arguments.
Types constructor_parameters(const CXXRecordDecl& record, std::size_t count) {
  Types types;
  for (const CXXConstructorDecl* constructor : record.ctors()) {
    if (constructor->isCopyOrMoveConstructor() || count > constructor->getNumParams() ||
        count < constructor->getMinRequiredArguments()) {
      continue;
    }
    if (!types.empty()) return {};
    for (const ParmVarDecl* it : constructor->parameters()) types.push_back(it->getType());
  }
  return types;
}

}  // namespace

std::string library_function_name(const FunctionDecl* function) {
  const bool is_library = function && (function->getBuiltinID() != 0 || is_in_library(*function));
  return is_library ? function->getNameAsString() : "";
}

bool is_memory_copy(const CallExpr& call) {
  const FunctionDecl* callee = call.getDirectCallee();
  const unsigned kind = callee && call.getNumArgs() >= 3 ? callee->getMemoryFunctionKind() : 0;
  return kind == Builtin::BImemcpy || kind == Builtin::BImemmove;
}

StringRef library_class_name(QualType type) {
  const auto* instance = library_instance(type);
  return instance ? instance->getName() : "";
}

QualType element_of(QualType type) {
  type = type.getNonReferenceType();
  if (const clang::Type* inner = type->getPointeeOrArrayElementType(); inner != type.getTypePtr()) {
    return {inner, 0};
  }
  const Types arguments = type_arguments(type);
  if (arguments.empty()) return type;
  // An iterator is an instance for a pointer or for its container.
  return library_class_name(type).contains("iterator") ? element_of(arguments[0]) : arguments[0];
}

const Expr* object_of(const CallExpr& call) {
  if (const auto* it = dyn_cast<CXXMemberCallExpr>(&call)) return it->getImplicitObjectArgument();
  const bool is_member = isa_and_nonnull<CXXMethodDecl>(call.getDirectCallee());
  return is_member && isa<CXXOperatorCallExpr>(call) ? call.getArg(0) : nullptr;
}

Types parts_of(QualType type, std::size_t count) {
  if (type->isScalarType()) return count == 1 ? Types{type} : Types{};
  if (llvm::is_contained({"pair", "tuple", "optional"}, library_class_name(type))) {
    Types types = type_arguments(type);
    return types.size() == count ? types : Types{};
  }
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || is_in_library(*record)) return {};
  if (!record->isAggregate()) return constructor_parameters(*record, count);
  Types types;
  if (record->getNumBases() > 0) return types;
  for (const FieldDecl* field : record->fields()) types.push_back(field->getType());
  return types;
}

Types emplaced_parts_of(QualType container, std::size_t count) {
  const Types arguments = type_arguments(container);
  if (arguments.empty() || count == 0) return {};
  if (!library_class_name(container).ends_with("map") || arguments.size() < 2) {
    return parts_of(arguments[0], count);
  }
  Types types{arguments[0]};
  llvm::append_range(types, parts_of(arguments[1], count - 1));
  return types;
}

}  // namespace abiparity
