#include "program_audit/flow_solver.hpp"

#include <clang/AST/ExprCXX.h>

#include <set>

#include "program_audit/library_types.hpp"

namespace abiparity {
namespace {

using namespace clang;

/// After this many rounds of a loop, a value that still grows is taken to grow without end.
constexpr unsigned rounds_before_widening = 4;

const Expr* object_at(const Expr* address) {
  const auto* operation = dyn_cast<UnaryOperator>(address->IgnoreParenCasts());
  return operation && operation->getOpcode() == UO_AddrOf ? operation->getSubExpr() : nullptr;
}

}  // namespace

FlowSolver::FlowSolver(ASTContext& context, FlowEvaluator& evaluator, SharedMembers& shared,
                       const ValueDecl& owner, Stmt& body)
    : context_(context), evaluator_(evaluator), shared_(shared), owner_(owner) {
  CFG::BuildOptions options;
  options.AddInitializers = true;
  options.AddCXXDefaultInitExprInCtors = true;
  // Without these edges a catch block could not be reached.
  options.AddEHEdges = context.getLangOpts().CXXExceptions;
  options.setAllAlwaysAdd();
  graph_ = CFG::buildCFG(isa<FunctionDecl>(owner) ? &owner : nullptr, &body, &context, options);
  if (graph_) blocks_ = order_blocks(*graph_, context);
}

llvm::SmallVector<const Decl*> FlowSolver::solve() {
  assert(can_be_followed());
  starts_.assign(blocks_.size(), {});
  std::vector<unsigned> rounds(blocks_.size());
  for (std::set<std::size_t> pending{0}; !pending.empty();) {
    const std::size_t place = pending.extract(pending.begin()).value();
    const CFGBlock& block = *blocks_[place].block;
    join_parts(starts_[place]);
    const FlowState state = run_block(place, nullptr);
    // Clang ends each loop with an empty block. One that a goto makes has no test to rely on.
    const bool widens = ++rounds[place] > (block.getLoopTarget() ? 1 : 8) * rounds_before_widening;
    const bool is_branch = block.succ_size() == 2 &&
                           !isa_and_nonnull<SwitchStmt, CXXTryStmt>(block.getTerminatorStmt());
    const Expr* condition = is_branch ? block.getLastCondition() : nullptr;
    for (const auto& [index, next] : llvm::enumerate(blocks_[place].next)) {
      if (!next) continue;
      FlowState outgoing = state;
      if (condition) evaluator_.assume(condition, /*holds=*/index == 0, outgoing);
      // Only the edge that closes a loop widens, so the loop's own test still bounds its counter.
      if (*next > place) starts_[*next].arrivals[{place, index}] = outgoing;
      if (*next > place || close_loop(starts_[*next], outgoing, widens)) pending.insert(*next);
    }
  }
  is_publishing_ = true;
  visit(nullptr);
  is_publishing_ = false;
  return std::exchange(changed_, {});
}

void FlowSolver::visit(Visitor visitor) {
  for (std::size_t place = 0; place < blocks_.size(); ++place) run_block(place, visitor);
}

FlowState FlowSolver::run_block(std::size_t place, Visitor visitor) {
  FlowState state = starts_[place].joined;
  for (const CFGElement& element : *blocks_[place].block) {
    if (const auto statement = element.getAs<CFGStmt>()) {
      if (visitor) visitor(*statement->getStmt(), state);
      apply(*statement->getStmt(), state);
    } else if (const auto initializer = element.getAs<CFGInitializer>()) {
      if (const FieldDecl* field = initializer->getInitializer()->getAnyMember()) {
        publish(*field, evaluator_.value(initializer->getInitializer()->getInit(), state));
      }
    }
  }
  return state;
}

void FlowSolver::join_parts(BlockStart& start) {
  const auto add = [&](const Place& place, const Flow& flow) {
    start.joined.set(place, join(evaluator_.value(place, start.joined), flow));
  };
  // Each brings news only where it differs from the one before.
  const FlowState* previous = nullptr;
  for (const FlowState& state : llvm::make_second_range(start.arrivals)) {
    if (previous) {
      state.for_each_difference(*previous,
                                [&](const Place& it) { add(it, evaluator_.value(it, state)); });
    } else {
      start.joined = state;
    }
    previous = &state;
  }
  for (const auto& [place, flow] : start.from_loops) add(place, flow);
}

bool FlowSolver::close_loop(BlockStart& start, const FlowState& incoming, bool widens) {
  bool has_news = false;
  incoming.for_each_difference(start.joined, [&](const Place& place) {
    Flow known = evaluator_.value(place, start.joined);
    const auto earlier = start.from_loops.find(place);
    if (earlier != start.from_loops.end()) known = join(known, earlier->second);
    Flow joined = join(known, evaluator_.value(place, incoming));
    if (joined == known) return;
    if (widens && joined.largest != known.largest) joined.largest = Flow::unbounded;
    start.from_loops[place] = joined;
    has_news = true;
  });
  return has_news;
}

void FlowSolver::apply(const Stmt& statement, FlowState& state) {
  if (const auto* declarations = dyn_cast<DeclStmt>(&statement)) {
    for (const Decl* declaration : declarations->decls()) {
      const auto* variable = dyn_cast<VarDecl>(declaration);
      if (!variable || !variable->hasLocalStorage()) continue;
      const QualType type = variable->getType();
      const bool is_followed = scalar_bits(context_, type) || !library_class_name(type).empty() ||
                               (type->isReferenceType() && type->getPointeeType()->isArrayType());
      const Place place{variable->getCanonicalDecl()};
      state.forget(place);
      if (is_followed && variable->hasInit()) {
        state.set(place, evaluator_.value(variable->getInit(), state));
      }
    }
  } else if (const auto* update = dyn_cast<CompoundAssignOperator>(&statement)) {
    const QualType type = update->getLHS()->getType();
    const Flow result = evaluator_.computed(*update, state);
    assign(update->getLHS(),
           type->isPointerType()
               ? result
               : evaluator_.converted(result, update->getComputationResultType(), type),
           state);
  } else if (const auto* store = dyn_cast<BinaryOperator>(&statement);
             store && store->getOpcode() == BO_Assign) {
    assign(store->getLHS(), evaluator_.value(store->getRHS(), state), state);
  } else if (const auto* step = dyn_cast<UnaryOperator>(&statement);
             step && step->isIncrementDecrementOp()) {
    Flow flow = evaluator_.value(step->getSubExpr(), state);
    flow.is_constant = false;
    if (step->isIncrementOp()) flow.largest = llvm::SaturatingAdd<std::uint64_t>(flow.largest, 1);
    assign(step->getSubExpr(), flow, state);
  } else if (const auto* call = dyn_cast<CallExpr>(&statement)) {
    apply_call(*call, state);
  } else if (!is_publishing_) {
    return;
  } else if (const auto* result = dyn_cast<ReturnStmt>(&statement);
             result && result->getRetValue()) {
    const Flow flow = evaluator_.value(result->getRetValue(), state);
    publish(owner_, flow.is_argument ? Flow{.was_pointer = flow.was_pointer} : flow);
  } else if (const auto* construction = dyn_cast<CXXConstructExpr>(&statement)) {
    pass_arguments(*construction->getConstructor(),
                   {construction->getArgs(), construction->getNumArgs()}, state);
  } else if (const auto* lambda = dyn_cast<LambdaExpr>(&statement)) {
    for (const LambdaCapture& capture : lambda->captures()) {
      if (!capture.capturesVariable()) continue;
      const auto* variable = dyn_cast<VarDecl>(capture.getCapturedVar());
      if (!variable) continue;
      publish(*variable, variable->isInitCapture() && variable->hasInit()
                             ? evaluator_.value(variable->getInit(), state)
                             : evaluator_.value(Place{variable->getCanonicalDecl()}, state));
    }
  }
}

void FlowSolver::apply_call(const CallExpr& call, FlowState& state) {
  if (const FunctionDecl* callee = call.getDirectCallee(); callee && is_publishing_) {
    const bool has_object = isa<CXXOperatorCallExpr>(call) && isa<CXXMethodDecl>(callee);
    pass_arguments(*callee, ArrayRef(call.getArgs(), call.getNumArgs()).drop_front(has_object),
                   state);
  }
  const std::string name = library_function_name(call.getDirectCallee());
  if (llvm::is_contained({"push_back", "emplace_back", "push_front", "push"}, name) &&
      object_of(call) && call.getNumArgs() == 1) {
    store_into(object_of(call), evaluator_.value(call.getArg(0), state), state);
  }
  for (const auto& [index, argument] : llvm::enumerate(call.arguments())) {
    // The callee may change what it gets by address or by reference, unless that is const.
    const Expr* object = argument->isLValue() ? argument : object_at(argument);
    const QualType seen =
        argument->isLValue() ? argument->getType() : argument->getType()->getPointeeType();
    if (!object || seen.isNull() || seen.isConstQualified()) continue;
    const Place place = place_of(object);
    // An iterator that is stepped still points into the same words.
    if (place.empty() || (!name.empty() && !library_class_name(seen).empty())) continue;
    const SharedMember* copied = stored_by(call, index, state);
    state.forget(place);
    if (copied && !copied->is_bounded && is_fixed_word(context_, object->getType())) {
      state.set(place, {.member = copied});
    } else if (place.size() == 1 && scalar_bits(context_, object->getType())) {
      state.set(place, evaluator_.unknown(object->getType()));
    }
  }
}

const SharedMember* FlowSolver::stored_by(const CallExpr& call, std::size_t index,
                                          const FlowState& state) {
  const FunctionDecl* callee = call.getDirectCallee();
  if (!callee) return nullptr;
  if (is_memory_copy(call)) {
    return index == 0 ? evaluator_.value(call.getArg(1), state).points_to : nullptr;
  }
  const FunctionDecl* definition = callee->getDefinition();
  if (!definition || isa<CXXOperatorCallExpr>(call) || index >= definition->getNumParams())
    return nullptr;
  const ParmVarDecl* parameter = definition->getParamDecl(index);
  evaluator_.consulted.insert(parameter);
  return evaluator_.stored_through.lookup(parameter);
}

void FlowSolver::publish_stored(const ParmVarDecl& parameter, const Flow& flow) {
  if (is_publishing_ && flow.member && !flow.may_fit && !flow.is_argument &&
      evaluator_.stored_through.try_emplace(&parameter, flow.member).second) {
    changed_.push_back(&parameter);
  }
}

void FlowSolver::store_into(const Expr* holder, const Flow& flow, FlowState& state) {
  const Place place = place_of(holder);
  if (place.empty() || !flow.member || flow.may_fit || shared_.find(place.back())) return;
  const auto* parameter = dyn_cast<ParmVarDecl>(place.back());
  if (parameter) publish_stored(*parameter, flow);
  // A load from the copy of a live word would be taken for a load of that word.
  if (flow.member->is_live) return;
  Flow held = evaluator_.value(place, state);
  held.points_to = flow.member;
  state.set(place, held);
  const auto* variable = dyn_cast<VarDecl>(place.back());
  if (!variable || variable->hasGlobalStorage()) publish(*place.back(), {.points_to = flow.member});
}

void FlowSolver::assign(const Expr* target, const Flow& flow, FlowState& state) {
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(target->IgnoreParens())) {
    return store_into(element->getBase(), flow, state);
  }
  if (const auto* it = dyn_cast<UnaryOperator>(target->IgnoreParens());
      it && it->getOpcode() == UO_Deref) {
    return store_into(it->getSubExpr(), flow, state);
  }
  const Place place = place_of(target);
  if (const auto* parameter = place.size() == 1 ? dyn_cast<ParmVarDecl>(place[0]) : nullptr;
      parameter && parameter->getType()->isReferenceType()) {
    publish_stored(*parameter, flow);
  }
  const auto* access = dyn_cast<MemberExpr>(target->IgnoreParens());
  const ValueDecl* declaration = access          ? access->getMemberDecl()
                                 : place.empty() ? nullptr
                                                 : place[0];
  const auto* variable = dyn_cast_or_null<VarDecl>(declaration);
  if (declaration && (!variable || variable->hasGlobalStorage())) publish(*declaration, flow);
  if (place.empty()) return;
  state.forget(place);
  // A shared member may come back from the kernel with any value, whatever was put in.
  if (scalar_bits(context_, target->getType()) && !shared_.find(declaration))
    state.set(place, flow);
}

void FlowSolver::pass_arguments(const FunctionDecl& callee, ArrayRef<const Expr*> arguments,
                                const FlowState& state) {
  const FunctionDecl* definition = callee.getDefinition();
  if (!definition) return;
  for (const auto& [parameter, argument] : llvm::zip(definition->parameters(), arguments)) {
    // A function of `void *` serves callers with all kinds of data.
    const QualType target = parameter->getType()->getPointeeType();
    if (parameter->getType()->isPointerType() && scalar_bits(context_, target) != 64) continue;
    Flow flow = evaluator_.value(argument, state);
    flow.is_argument = true;
    publish(*parameter, flow);
  }
}

void FlowSolver::publish(const Decl& declaration, Flow flow) {
  const bool has_news = flow.member || flow.points_to || flow.was_pointer || flow.short_shift ||
                        flow.short_complement;
  if (!is_publishing_ || !has_news) return;
  // Other files may store or pass anything, so only where the value came from is kept.
  flow.largest = 0;
  flow.is_constant = false;
  flow.narrowed_from = nullptr;
  if (!isa<ParmVarDecl>(declaration)) flow.is_argument = false;
  const auto [known, is_new] =
      evaluator_.summaries.try_emplace(declaration.getCanonicalDecl(), flow);
  const Flow joined = join(known->second, flow);
  if (is_new || joined != known->second) changed_.push_back(known->first);
  known->second = joined;
}

}  // namespace abiparity
