#include "program_audit/analysis.hpp"

#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SetVector.h>

#include <set>

#include "program_audit/flow_solver.hpp"
#include "program_audit/function_audit.hpp"

namespace abiparity {
namespace {

using namespace clang;

/// Finds the code to audit: every function and initializer outside the system's headers, with each
/// instance of a template. RecursiveASTVisitor would do it, at ten times the cost to compile.
class CodeFinder {
 public:
  CodeFinder(const SourceManager& sources, SharedMembers& shared)
      : sources_(sources), shared_(shared) {}

  llvm::MapVector<const ValueDecl*, Stmt*> bodies;
  /// See FlowEvaluator.
  llvm::DenseSet<const ValueDecl*> numbers_as_pointers;

  void add(const Decl* declaration) {
    if (!declaration || sources_.isInSystemHeader(declaration->getLocation())) return;
    if (!seen_.insert(declaration).second) return;
    if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
      if (function->doesThisDeclarationHaveABody()) add_code(*function, function->getBody());
    } else if (const auto* variable = dyn_cast<VarDecl>(declaration)) {
      if (variable->hasInit()) add_code(*variable, const_cast<Expr*>(variable->getInit()));
    } else if (const auto* functions = dyn_cast<FunctionTemplateDecl>(declaration)) {
      for (const FunctionDecl* instance : functions->specializations())
        add(instance->getDefinition());
    } else if (const auto* classes = dyn_cast<ClassTemplateDecl>(declaration)) {
      for (const Decl* instance : classes->specializations()) add(instance);
    } else if (const auto* befriended = dyn_cast<FriendDecl>(declaration)) {
      add(befriended->getFriendDecl());
    } else if (const auto* scope = dyn_cast<DeclContext>(declaration)) {
      for (const Decl* inner : scope->decls()) add(inner);
    }
  }

 private:
  void add_code(const ValueDecl& owner, Stmt* body) {
    if (!body || owner.isTemplated() || owner.isImplicit()) return;
    // A C header's static function that this file does not use is no part of this program. In C++
    // its user may be one of the library's bodies, which are not parsed.
    if (!owner.getLangOpts().CPlusPlus && !owner.isExternallyVisible() && !owner.isReferenced() &&
        !sources_.isInMainFile(sources_.getExpansionLoc(owner.getLocation()))) {
      return;
    }
    bodies.insert({&owner, body});
    look_inside(body);
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&owner)) {
      for (const CXXCtorInitializer* it : constructor->inits()) look_inside(it->getInit());
    }
  }

  void look_inside(const Stmt* statement) {
    if (!statement) return;
    if (const auto* lambda = dyn_cast<LambdaExpr>(statement)) {
      add(lambda->getCallOperator());
      return add(lambda->getDependentCallOperator());
    }
    if (const auto* declarations = dyn_cast<DeclStmt>(statement)) {
      for (const Decl* declaration : declarations->decls()) {
        if (isa<CXXRecordDecl>(declaration)) add(declaration);
      }
    }
    if (const auto* call = dyn_cast<CallExpr>(statement)) {
      note_system_call(*call);
      note_callback(*call);
    }
    if (const auto* store = dyn_cast<BinaryOperator>(statement); store && store->isAssignmentOp()) {
      // A constant only starts a word off, whoever writes it afterwards.
      if (store->isCompoundAssignmentOp() ||
          !isa<IntegerLiteral>(store->getRHS()->IgnoreParenCasts())) {
        note_write(store->getLHS());
      }
    }
    if (const auto* step = dyn_cast<UnaryOperator>(statement);
        step && step->isIncrementDecrementOp()) {
      note_write(step->getSubExpr());
    }
    for (const Stmt* child : statement->children()) look_inside(child);
  }

  /// Also through the `*(volatile T *)&x` of WRITE_ONCE(x).
  void note_write(const Expr* target) {
    target = target->IgnoreParenCasts();
    if (const auto* it = dyn_cast<UnaryOperator>(target)) return note_write(it->getSubExpr());
    const auto* access = dyn_cast<MemberExpr>(target);
    if (const auto* field = access ? dyn_cast<FieldDecl>(access->getMemberDecl()) : nullptr) {
      shared_.note_written(*field);
    }
  }

  void note_system_call(const CallExpr& call) {
    const FunctionDecl* callee = call.getDirectCallee();
    if (!callee || !callee->getIdentifier() ||
        !llvm::is_contained({"ioctl", "syscall", "getsockopt", "setsockopt"}, callee->getName())) {
      return;
    }
    for (const Expr* argument : call.arguments()) {
      const clang::Type* target =
          argument->IgnoreParenCasts()->getType()->getPointeeOrArrayElementType();
      if (const RecordDecl* record = target->getAsRecordDecl())
        shared_.note_passed_to_kernel(*record);
    }
  }

  void note_callback(const CallExpr& call) {
    const bool passes_number = llvm::any_of(call.arguments(), [](const Expr* argument) {
      const auto* cast = dyn_cast<CastExpr>(argument->IgnoreParenImpCasts());
      return cast && cast->getCastKind() == CK_IntegralToPointer;
    });
    if (!passes_number) return;
    for (const Expr* argument : call.arguments()) {
      const auto* name = dyn_cast<DeclRefExpr>(argument->IgnoreParenImpCasts());
      const auto* callback = name ? dyn_cast<FunctionDecl>(name->getDecl()) : nullptr;
      if (!callback || !callback->getDefinition()) continue;
      for (const ParmVarDecl* parameter : callback->getDefinition()->parameters()) {
        if (parameter->getType()->isVoidPointerType()) numbers_as_pointers.insert(parameter);
      }
    }
  }

  const SourceManager& sources_;
  SharedMembers& shared_;
  llvm::DenseSet<const Decl*> seen_;
};

/// Solves each function, and again whenever a summary that it used has changed. Summaries only
/// gain, and have little to gain, so this ends.
void solve_together(std::vector<FlowSolver>& solvers, FlowEvaluator& evaluator) {
  llvm::DenseMap<const Decl*, llvm::SmallSetVector<std::size_t, 4>> users;
  std::set<std::size_t> pending;
  for (std::size_t index = 0; index < solvers.size(); ++index) pending.insert(index);
  while (!pending.empty()) {
    const std::size_t index = pending.extract(pending.begin()).value();
    if (!solvers[index].can_be_followed()) continue;
    evaluator.consulted.clear();
    const auto changed = solvers[index].solve();
    for (const Decl* declaration : evaluator.consulted) users[declaration].insert(index);
    for (const Decl* declaration : changed) {
      pending.insert(users[declaration].begin(), users[declaration].end());
    }
  }
}

}  // namespace

bool is_own_function(const FunctionDecl& function) {
  return !function.getASTContext().getSourceManager().isInSystemHeader(function.getLocation());
}

ProgramAnalysis analyze_program(ASTContext& context, const std::vector<RoleClaim>& roles,
                                FileNamer file_named) {
  SharedMembers shared(context, roles);
  CodeFinder code(context.getSourceManager(), shared);
  code.add(context.getTranslationUnitDecl());

  FlowEvaluator evaluator(context, shared);
  evaluator.numbers_as_pointers = std::move(code.numbers_as_pointers);
  std::vector<FlowSolver> solvers;
  solvers.reserve(code.bodies.size());
  for (const auto& [owner, body] : code.bodies) {
    solvers.emplace_back(context, evaluator, shared, *owner, *body);
  }
  solve_together(solvers, evaluator);

  ProgramAnalysis analysis;
  std::set<SharedMemberName> own_pointers;
  for (auto&& [entry, solver] : llvm::zip_equal(code.bodies, solvers)) {
    if (!solver.can_be_followed()) {
      analysis.unfollowed.push_back(entry.first->getQualifiedNameAsString());
      continue;
    }
    FunctionAudit audit(context, evaluator, shared, file_named, *entry.first, *entry.second);
    solver.visit([&](const Stmt& statement, const FlowState& state) {
      const auto* expression = dyn_cast<Expr>(&statement);
      if (!expression) return;
      audit.state = &state;
      check_narrowing(audit, *expression);
      check_forwarding(audit, *expression);
      check_widening(audit, *expression);
      check_word_loads(audit, *expression);
      check_torn_loads(audit, *expression);
      check_system_calls(audit, *expression);
      if (const SharedMember* member = audit.member_given_pointer(*expression)) {
        own_pointers.insert({member->record, member->path});
      }
    });
    llvm::append_range(analysis.sites, audit.take_sites());
  }
  analysis.own_pointers.assign(own_pointers.begin(), own_pointers.end());
  return analysis;
}

}  // namespace abiparity
