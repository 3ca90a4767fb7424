// Linux is mostly built with GCC, so where Clang would lay something out otherwise, GCC's answer is
// the right one. These make Clang give it, or refuse the construct by name. docs/limits.md lists
// the cases.

#pragma once

#include <clang/AST/Decl.h>
#include <clang/Basic/TargetInfo.h>

#include "model/abi.hpp"

namespace abiparity {

/// Before anything is parsed.
void follow_gcc(const Abi& abi, clang::TargetInfo& target);

/// For each struct, union or enum, once it is defined and before it is laid out.
void follow_gcc(const Abi& abi, clang::TagDecl& tag);

/// In bits, as a member. GCC for i386 aligns some 8-byte types to 4 that Clang aligns to 8.
std::uint64_t gcc_alignment(const clang::ASTContext& context, clang::QualType type);

/// Stops the parse with an error at that place.
void refuse(clang::DiagnosticsEngine& diagnostics, clang::SourceLocation location,
            const std::string& reason);

}  // namespace abiparity
