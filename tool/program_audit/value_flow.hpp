// What is known of each integer and pointer at one point of a function: how large it can be, and
// where it came from. flow_solver.hpp carries this along the control flow, and the rules ask it
// about the operands of a conversion.

#pragma once

#include <clang/AST/Expr.h>
#include <llvm/ADT/SmallPtrSet.h>

#include "program_audit/flow_state.hpp"

namespace abiparity {

/// What holds for a value that is either of the two. Where both name a source, the first one's.
Flow join(const Flow& one, const Flow& other);

/// Empty for an expression that is no such place.
Place place_of(const clang::Expr* expression);

/// The `&x` inside a READ_ONCE(x) that copies through a union, as the kernel's tools write it.
const clang::Expr* address_read_once(const clang::StmtExpr& block,
                                     const clang::ASTContext& context);

/// Works out the Flow of expressions in one source file.
class FlowEvaluator {
 public:
  FlowEvaluator(clang::ASTContext& context, SharedMembers& shared)
      : context_(context), shared_(shared) {}

  /// For an lvalue, that of what it holds. Side effects are taken to have happened.
  Flow value(const clang::Expr* expression, const FlowState& state);
  Flow value(const Place& place, const FlowState& state);
  /// What `a += b` and its kin give, before it is converted to the type of `a`.
  Flow computed(const clang::CompoundAssignOperator& assignment, const FlowState& state);
  Flow converted(Flow flow, clang::QualType from, clang::QualType to) const;
  Flow unknown(clang::QualType type) const;

  /// Narrows the state by what it means that the condition came out so.
  void assume(const clang::Expr* condition, bool holds, FlowState& state);

  /// What may come into a parameter, a global, a private member or a captured variable from
  /// anywhere in the file, or out of a function.
  llvm::DenseMap<const clang::Decl*, Flow> summaries;
  /// The member whose value a function stores through a pointer or reference parameter.
  llvm::DenseMap<const clang::Decl*, const SharedMember*> stored_through;
  /// The `void *` parameters of callbacks that are handed a number, as in `(void *)(long)cpu`.
  llvm::DenseSet<const clang::ValueDecl*> numbers_as_pointers;
  /// The declarations whose summaries were asked for since this was last cleared.
  llvm::SmallPtrSet<const clang::Decl*, 16> consulted;

 private:
  Flow evaluate(const clang::Expr& expression, const FlowState& state);
  Flow declared(const clang::ValueDecl& declaration);
  Flow summarized(const clang::Decl& declaration, clang::QualType type);
  Flow pointee(const Flow& pointer, clang::QualType type) const;
  Flow address_of(const clang::Expr* object, const FlowState& state);
  Flow cast(const clang::CastExpr& cast, const FlowState& state);
  Flow unary(const clang::UnaryOperator& operation, const FlowState& state);
  Flow arithmetic(const clang::BinaryOperator& operation, clang::BinaryOperatorKind kind,
                  clang::QualType type, const Flow& left, const Flow& right) const;
  Flow call(const clang::CallExpr& call, const FlowState& state);
  Flow library_call(const clang::CallExpr& call, llvm::StringRef name, const FlowState& state);
  void bound(const clang::Expr* expression, const Flow& limit, bool is_strict, FlowState& state);

  clang::ASTContext& context_;
  SharedMembers& shared_;
  unsigned depth_ = 0;
};

}  // namespace abiparity
