// What the rules for programs see of one function, and how they report. Each rule is a function
// that is called for every reachable expression, with what is known at that point.

#pragma once

#include <clang/AST/ParentMap.h>

#include "program_audit/analysis.hpp"
#include "program_audit/value_flow.hpp"

namespace abiparity {

class FunctionAudit {
 public:
  FunctionAudit(clang::ASTContext& context, FlowEvaluator& evaluator, SharedMembers& shared,
                FileNamer file_named, const clang::ValueDecl& owner, clang::Stmt& body);

  clang::ASTContext& context;
  FlowEvaluator& evaluator;
  SharedMembers& shared;
  clang::ParentMap parents;
  const FlowState* state = nullptr;

  Flow value(const clang::Expr* expression) const { return evaluator.value(expression, *state); }
  unsigned bits(clang::QualType type) const { return scalar_bits(context, type); }
  std::string spelling(clang::QualType type) const;
  /// Empty where the range is partly inside a macro.
  std::string source_text(clang::SourceRange range) const;

  /// The shared member to which the expression's value is assigned, or with which it is combined.
  const SharedMember* destination_of(const clang::Expr& expression) const;
  /// The shared member in which the expression is stored, if it is one of the program's pointers.
  const SharedMember* member_given_pointer(const clang::Expr& expression) const;
  /// Whether all that is used of the expression's value lies in its low 32 bits.
  bool is_cut_to_low_half(const clang::Expr& expression) const;

  FaultSite& report(ProgramFault::Kind kind, const clang::Expr& where, std::string type,
                    const SharedMember* member);
  /// Adds no edit where the tokens are a macro's.
  void add_edit(FaultSite& site, clang::SourceRange tokens, std::string replacement) const;

  /// What was reported, without what the two sets below excuse.
  std::vector<FaultSite> take_sites();

  /// Members whose high half the function takes or tests, so that it may well cut off the low one.
  llvm::SmallPtrSet<const SharedMember*, 4> high_half_handled;
  /// Members that it loads until two readings agree.
  llvm::SmallPtrSet<const SharedMember*, 4> read_until_stable;

 private:
  Location locate(clang::SourceLocation location) const;

  std::vector<std::pair<FaultSite, const SharedMember*>> sites_;
  FileNamer file_named_;
  const clang::ValueDecl& owner_;
};

/// narrowing.cpp: a shared member's value passes through a long, a size_t or a pointer.
void check_narrowing(FunctionAudit& audit, const clang::Expr& expression);
/// forwarding.cpp: the same, where the conversion is made inside the standard library.
void check_forwarding(FunctionAudit& audit, const clang::Expr& expression);
/// widening.cpp: a pointer, a shift or a complement is made in 32 bits, and then used in 64.
void check_widening(FunctionAudit& audit, const clang::Expr& expression);
/// word_loads.cpp: 64-bit words are read as longs.
void check_word_loads(FunctionAudit& audit, const clang::Expr& expression);
/// torn_loads.cpp: a word that the kernel writes meanwhile is loaded in halves.
void check_torn_loads(FunctionAudit& audit, const clang::Expr& expression);
/// system_calls.cpp: syscall() is given a value or a time of another width than the call takes.
void check_system_calls(FunctionAudit& audit, const clang::Expr& expression);

}  // namespace abiparity
