// Carries value_flow.hpp's knowledge through one function: along every branch that can be taken on
// this ABI, and round its loops until nothing changes. What leaves the function, as an argument,
// a result or a stored value, goes into the evaluator's summaries for the other functions.

#pragma once

#include <map>

#include "program_audit/block_order.hpp"
#include "program_audit/value_flow.hpp"

namespace abiparity {

class FlowSolver {
 public:
  /// `owner` is a function with its body, or a global variable with its initializer.
  FlowSolver(clang::ASTContext& context, FlowEvaluator& evaluator, SharedMembers& shared,
             const clang::ValueDecl& owner, clang::Stmt& body);

  bool can_be_followed() const { return graph_ != nullptr; }

  /// Gives the declarations whose summaries it changed.
  llvm::SmallVector<const clang::Decl*> solve();

  /// After solve(): each reachable statement and expression, operands first, with the state before
  /// its own effect.
  void visit(llvm::function_ref<void(const clang::Stmt&, const FlowState&)> visitor);

 private:
  using Visitor = llvm::function_ref<void(const clang::Stmt&, const FlowState&)>;

  /// What holds where a block starts. It is made afresh from its parts each time, so that it shares
  /// all but a few places with the states that lead to it, however many a loop changes.
  struct BlockStart {
    /// The last state on each forward edge, by its source's place and its index there.
    std::map<std::pair<std::size_t, std::size_t>, FlowState> arrivals;
    /// What the edges that close a loop have added. It only grows, so every loop settles.
    std::map<Place, Flow> from_loops;
    FlowState joined;
  };

  FlowState run_block(std::size_t place, Visitor visitor);
  void join_parts(BlockStart& start);
  bool close_loop(BlockStart& start, const FlowState& incoming, bool widens);
  void apply(const clang::Stmt& statement, FlowState& state);
  void apply_call(const clang::CallExpr& call, FlowState& state);
  void assign(const clang::Expr* target, const Flow& flow, FlowState& state);
  /// Notes that the array, the container or what the pointer points at now holds such a value.
  void store_into(const clang::Expr* holder, const Flow& flow, FlowState& state);
  void publish_stored(const clang::ParmVarDecl& parameter, const Flow& flow);
  const SharedMember* stored_by(const clang::CallExpr& call, std::size_t index,
                                const FlowState& state);
  void pass_arguments(const clang::FunctionDecl& callee,
                      llvm::ArrayRef<const clang::Expr*> arguments, const FlowState& state);
  void publish(const clang::Decl& declaration, Flow flow);

  clang::ASTContext& context_;
  FlowEvaluator& evaluator_;
  SharedMembers& shared_;
  const clang::ValueDecl& owner_;
  std::unique_ptr<clang::CFG> graph_;
  std::vector<OrderedBlock> blocks_;
  /// One for each of those.
  std::vector<BlockStart> starts_;
  llvm::SmallVector<const clang::Decl*> changed_;
  /// Only settled values are published, not those of a loop's first rounds.
  bool is_publishing_ = false;
};

}  // namespace abiparity
