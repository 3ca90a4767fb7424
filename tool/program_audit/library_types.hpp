// What the audit knows of the standard library, whose bodies it does not parse: which types hold
// elements, and what a forwarded argument becomes.

#pragma once

#include <clang/AST/ExprCXX.h>

namespace abiparity {

/// Empty unless it is a function of a system header, or a builtin. An operator is "operator[]".
std::string library_function_name(const clang::FunctionDecl* function);

/// `memcpy()` or `memmove()`, with its three arguments.
bool is_memory_copy(const clang::CallExpr& call);

/// Empty unless it is an instance of a system header's class template.
llvm::StringRef library_class_name(clang::QualType type);

/// What an array, pointer, container or iterator holds in the end; any other type itself.
clang::QualType element_of(clang::QualType type);

/// The object of a call of a member function or operator, or null.
const clang::Expr* object_of(const clang::CallExpr& call);

/// What each of `count` forwarded arguments is converted to as the type is made from them. Empty
/// where that is not clear.
llvm::SmallVector<clang::QualType> parts_of(clang::QualType type, std::size_t count);

/// The same for the arguments of `emplace()` and its kin on a container of this type.
llvm::SmallVector<clang::QualType> emplaced_parts_of(clang::QualType container, std::size_t count);

}  // namespace abiparity
