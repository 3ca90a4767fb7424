#include "read/headers/type_parts.hpp"

namespace abiparity {
namespace {

void add_type_arguments(llvm::ArrayRef<clang::TemplateArgument> arguments,
                        llvm::SmallVector<clang::QualType>& parts) {
  for (const clang::TemplateArgument& argument : arguments) {
    if (argument.getKind() == clang::TemplateArgument::Type) parts.push_back(argument.getAsType());
    if (argument.getKind() == clang::TemplateArgument::Pack)
      add_type_arguments(argument.getPackAsArray(), parts);
  }
}

}  // namespace

llvm::SmallVector<clang::QualType> parts_of(clang::QualType type) {
  if (const clang::QualType target = type->getPointeeType(); !target.isNull()) return {target};
  llvm::SmallVector<clang::QualType> parts;
  if (const auto* function = type->getAs<clang::FunctionType>()) {
    parts.push_back(function->getReturnType());
    if (const auto* prototype = llvm::dyn_cast<clang::FunctionProtoType>(function))
      llvm::append_range(parts, prototype->param_types());
  } else if (const auto* instance = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(
                 type->getAsRecordDecl())) {
    const auto* written = type->getAs<clang::TemplateSpecializationType>();
    while (written && written->isTypeAlias())
      written = written->getAliasedType()->getAs<clang::TemplateSpecializationType>();
    add_type_arguments(
        written ? written->template_arguments() : instance->getTemplateArgs().asArray(), parts);
  }
  return parts;
}

}  // namespace abiparity
