// Finds, in one parsed source file, the expressions that lose or garble bits on the ABI for which
// it was parsed. It does not know whether another ABI fares better: audit_programs.hpp asks that.

#pragma once

#include <string>
#include <vector>

#include "model/facts/program.hpp"
#include "model/finding.hpp"

namespace clang {
class ASTContext;
class FunctionDecl;
}  // namespace clang

namespace abiparity {

struct FaultSite {
  ProgramFault fault;
  /// The function that holds it, or the variable that it initializes.
  std::string function;
  Location location;
  /// Would mend it. Nothing has tried them yet.
  std::vector<Edit> edits;
};

struct SharedMemberName {
  std::string record;
  std::string member;

  auto operator<=>(const SharedMemberName&) const = default;
};

struct ProgramAnalysis {
  std::vector<FaultSite> sites;
  /// The shared members in which the program stores a pointer of its own.
  std::vector<SharedMemberName> own_pointers;
  /// Functions whose control flow Clang could not work out.
  std::vector<std::string> unfollowed;
};

/// Names the file at this path as reports do. It is told the file's content too.
using FileNamer =
    llvm::function_ref<std::shared_ptr<const SourceFile>(llvm::StringRef, llvm::StringRef)>;

/// The bodies of the others, in system headers, need not be parsed.
bool is_own_function(const clang::FunctionDecl& function);

ProgramAnalysis analyze_program(clang::ASTContext& context, const std::vector<RoleClaim>& roles,
                                FileNamer file_named);

}  // namespace abiparity
