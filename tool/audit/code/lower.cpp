#include "audit/code/lower.hpp"

#include <clang/AST/Attr.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>

#include "audit/code/declarations.hpp"
#include "audit/code/knowledge.hpp"
#include "input/clang_declarations.hpp"
#include "input/paths.hpp"

namespace abiparity::audit {
namespace {

using clang::Expr;
using clang::QualType;
using clang::Stmt;
using code::Id;
using code::Op;
using code::Operator;
using llvm::dyn_cast;
using llvm::isa;
using llvm::StringRef;

/// Longer arrays of plain numbers are data, such as firmware, and no tables to dispatch through.
constexpr std::uint64_t max_table_entries = 1024;

std::optional<Operator> operator_of(clang::BinaryOperatorKind kind) {
  using namespace clang;
  constexpr std::array in_order{BO_Add, BO_Sub, BO_Mul, BO_Div, BO_Rem, BO_Shl, BO_Shr, BO_And,
                                BO_Or,  BO_Xor, BO_EQ,  BO_NE,  BO_LT,  BO_LE,  BO_GT,  BO_GE};
  const auto* found = llvm::find(in_order, kind);
  if (found == in_order.end()) return std::nullopt;
  return static_cast<Operator>(found - in_order.begin());
}

/// Turns statements into nodes. Whatever they refer to is queued, and lowered in its turn.
class Lowering {
 public:
  Lowering(clang::ASTContext& context, const std::vector<std::string>& kernel_folders,
           code::File& file)
      : context_(context), file_(file), declared_(context, kernel_folders, file) {}

  void run() {
    for (const clang::Decl* declaration : context_.getTranslationUnitDecl()->decls()) {
      const auto* named = dyn_cast<clang::DeclaratorDecl>(declaration);
      if (named && is_root(*named)) symbol(*named);
    }
    for (owner_ = 1; owner_ <= queue_.size(); ++owner_) define(*queue_[owner_ - 1]);
    for (const Id written : written_) file_.symbols[written].is_constant = false;
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (const auto& [caller, callee] : calls_) {
        if (!file_.symbols[callee].meets_user || file_.symbols[caller].meets_user) continue;
        has_changed = file_.symbols[caller].meets_user = true;
      }
    }
  }

 private:
  /// What other files can reach, and what may be a table of handlers.
  static bool is_root(const clang::DeclaratorDecl& declaration) {
    if (const auto* function = dyn_cast<clang::FunctionDecl>(&declaration)) {
      return function->doesThisDeclarationHaveABody() && !function->hasSkippedBody() &&
             (function->isGlobal() || !function->isInlineSpecified());
    }
    const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
    return variable && variable->hasInit() &&
           (variable->isExternallyVisible() ||
            variable->getType()->getBaseElementTypeUnsafe()->isRecordType());
  }

  Id symbol(const clang::DeclaratorDecl& declaration) {
    const auto [entry, is_new] =
        symbols_.try_emplace(declaration.getCanonicalDecl(), file_.symbols.size());
    if (!is_new) return entry->second;
    const KnownFunction* known = known_function(declaration.getName());
    file_.symbols.push_back({.name = declared_.string(declaration.getName()),
                             .is_function = isa<clang::FunctionDecl>(declaration),
                             .is_external = declaration.isExternallyVisible(),
                             .meets_user = known && known->meets_user(),
                             .place = declared_.place(declaration.getLocation())});
    queue_.push_back(&declaration);
    return entry->second;
  }

  void define(const clang::DeclaratorDecl& declaration) {
    const std::size_t first_node = file_.nodes.size();
    slots_.clear();
    slot_types_.clear();
    labels_.clear();
    jump_targets_.clear();
    label_count_ = 0;
    code::Symbol defined = file_.symbols[owner_];
    const clang::FunctionDecl* function = nullptr;
    if (const auto* variable = dyn_cast<clang::VarDecl>(&declaration)) {
      define_variable(*variable, defined);
    } else if (llvm::cast<clang::FunctionDecl>(declaration).isDefined(function)) {
      defined.is_weak = function->isWeak();
      defined.is_passed_over = function->hasSkippedBody();
      defined.place = declared_.place(function->getLocation());
      const KnownFunction* known = known_function(function->getName());
      if (function->getBody() && (!known || known->effect == Effect::Parsed)) {
        for (const clang::ParmVarDecl* parameter : function->parameters()) slot(*parameter);
        defined.parameter_count = function->getNumParams();
        defined.body = statement(function->getBody());
      }
    }
    defined.node_count = file_.nodes.size() - first_node;
    defined.first_slot = file_.children.size();
    defined.slot_count = slot_types_.size();
    llvm::append_range(file_.children, slot_types_);
    file_.symbols[owner_] = defined;
  }

  void define_variable(const clang::VarDecl& declaration, code::Symbol& defined) {
    const clang::VarDecl* variable = &declaration;
    const Expr* initial = declaration.getAnyInitializer(variable);
    if (!initial) return;
    const QualType type = variable->getType();
    defined.type = declared_.type(type);
    defined.place = declared_.place(variable->getLocation());
    const code::Type lowered = file_.types[defined.type];
    if (lowered.kind == code::Type::Kind::Array && lowered.count > max_table_entries) return;
    holds_dispatch_ = false;
    in_table_ = true;
    defined.body = initialize(add({.op = Op::Global, .detail = owner_}, *initial), type, *initial);
    in_table_ = false;
    // Many a table lacks its `const`.
    defined.is_constant = type.isConstant(context_) || (type->isArrayType() && holds_dispatch_);
  }

  Id slot(const clang::VarDecl& variable) {
    const auto [entry, is_new] = slots_.try_emplace(&variable, slot_types_.size());
    if (is_new) slot_types_.push_back(declared_.type(variable.getType()));
    return entry->second;
  }

  Id label(const void* declaration) {
    const auto [entry, is_new] = labels_.try_emplace(declaration, label_count_ + 1);
    if (is_new) ++label_count_;
    return entry->second;
  }

  Id add(code::Node node, const Stmt& origin, llvm::ArrayRef<Id> children = {}) {
    const auto* expression = dyn_cast<Expr>(&origin);
    if (expression && !node.type) node.type = declared_.type(expression->getType());
    // Only these are ever named in a report, and finding a line takes time.
    if (llvm::is_contained({Op::Call, Op::Switch, Op::Case, Op::Binary, Op::Load, Op::Assign,
                            Op::Update, Op::Element, Op::Cast},
                           node.op)) {
      node.place = declared_.place(origin.getBeginLoc());
    }
    node.first_child = file_.children.size();
    node.child_count = children.size();
    node.holds_label =
        node.op == Op::Label || (!expression && llvm::any_of(children, [&](Id child) {
          return file_.nodes[child].holds_label;
        }));
    llvm::append_range(file_.children, children);
    file_.nodes.push_back(node);
    return file_.nodes.size() - 1;
  }

  Id integer(std::int64_t value, const Stmt& origin) {
    return add({.op = Op::Integer, .value = value}, origin);
  }

  // Statements.

  Id labelled(Id id, const Stmt& origin, Id target) {
    return add({.op = Op::Block}, origin, {add({.op = Op::Label, .detail = id}, origin), target});
  }

  Id statement(const Stmt* source) {
    if (!source) return 0;
    if (const auto* expression = dyn_cast<Expr>(source)) return value(*expression);
    const Stmt& at = *source;
    if (const auto* branch = dyn_cast<clang::IfStmt>(source)) {
      return choice(at, *branch->getCond(), branch->getThen(), branch->getElse());
    }
    if (const auto* loop = dyn_cast<clang::ForStmt>(source)) {
      const Id start = statement(loop->getInit());
      return add({.op = Op::Block}, at,
                 {start, repetition(at, loop->getCond(), *loop->getBody(), loop->getInc())});
    }
    if (const auto* loop = dyn_cast<clang::WhileStmt>(source)) {
      return repetition(at, loop->getCond(), *loop->getBody(), nullptr);
    }
    if (const auto* loop = dyn_cast<clang::DoStmt>(source)) {
      return repetition(at, loop->getCond(), *loop->getBody(), nullptr);
    }
    if (const auto* selection = dyn_cast<clang::SwitchStmt>(source)) return switch_on(*selection);
    if (const auto* entry = dyn_cast<clang::SwitchCase>(source)) {
      return labelled(label(entry), at, statement(entry->getSubStmt()));
    }
    if (const auto* target = dyn_cast<clang::LabelStmt>(source)) {
      return labelled(label(target->getDecl()), at, statement(target->getSubStmt()));
    }
    if (const auto* jump = dyn_cast<clang::GotoStmt>(source)) {
      return add({.op = Op::Goto, .detail = label(jump->getLabel())}, at);
    }
    if (isa<clang::BreakStmt, clang::ContinueStmt>(source)) {
      const Id target = isa<clang::BreakStmt>(source) ? break_ : continue_;
      jump_targets_.insert(target);
      return add({.op = Op::Goto, .detail = target}, at);
    }
    if (const auto* exit = dyn_cast<clang::ReturnStmt>(source)) {
      return add({.op = Op::Return}, at, {statement(exit->getRetValue())});
    }
    llvm::SmallVector<Id> parts;
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(source)) {
      for (const clang::Decl* declaration : declarations->decls()) {
        const auto* variable = dyn_cast<clang::VarDecl>(declaration);
        if (!variable || !variable->hasLocalStorage() || !variable->hasInit()) continue;
        const Id target = add({.op = Op::Local,
                               .type = declared_.type(variable->getType()),
                               .detail = slot(*variable)},
                              at);
        parts.push_back(initialize(target, variable->getType(), *variable->getInit()));
      }
    } else if (const auto* assembly = dyn_cast<clang::AsmStmt>(source)) {
      for (const Expr* output : assembly->outputs()) {
        parts.push_back(add({.op = Op::Assign}, *output, {object(*output), add({}, *output)}));
      }
    } else {
      for (const Stmt* child : source->children()) parts.push_back(statement(child));
    }
    return parts.size() == 1 ? parts.front() : add({.op = Op::Block}, at, parts);
  }

  Id choice(const Stmt& at, const Expr& condition, const Stmt* then, const Stmt* otherwise) {
    const Id test = value(condition);
    const code::Node known = file_.nodes[test];
    if (known.op == Op::Integer && !holds_label(known.value ? otherwise : then)) {
      return statement(known.value ? then : otherwise);
    }
    const Id first = statement(then);
    return add({.op = Op::If}, at, {test, first, statement(otherwise)});
  }

  static bool holds_label(const Stmt* source) {
    return source && !isa<Expr>(source) &&
           (isa<clang::LabelStmt, clang::SwitchCase>(source) ||
            llvm::any_of(source->children(), holds_label));
  }

  Id repetition(const Stmt& at, const Expr* condition, const Stmt& body, const Expr* step) {
    const Id outer_break = std::exchange(break_, ++label_count_);
    const Id outer_continue = std::exchange(continue_, ++label_count_);
    const Id test = condition ? value(*condition) : integer(1, at);
    Id result = statement(&body);
    if (jump_targets_.contains(continue_)) {
      result =
          add({.op = Op::Block}, at, {result, add({.op = Op::Label, .detail = continue_}, at)});
    }
    const bool body_first = isa<clang::DoStmt>(at);
    if (!body_first || file_.nodes[test].op != Op::Integer || file_.nodes[test].value) {
      result = add({.op = Op::Loop, .detail = body_first}, at, {test, result, statement(step)});
    }
    if (jump_targets_.contains(break_)) {
      result = add({.op = Op::Block}, at, {result, add({.op = Op::Label, .detail = break_}, at)});
    }
    break_ = outer_break;
    continue_ = outer_continue;
    return result;
  }

  Id switch_on(const clang::SwitchStmt& selection) {
    const Id outer_break = std::exchange(break_, ++label_count_);
    llvm::SmallVector<Id> parts{value(*selection.getCond()), statement(selection.getBody())};
    Id otherwise = break_;
    for (const clang::SwitchCase* entry = selection.getSwitchCaseList(); entry;
         entry = entry->getNextSwitchCase()) {
      const auto* range = dyn_cast<clang::CaseStmt>(entry);
      if (!range) {
        otherwise = label(entry);
        continue;
      }
      const Id lowest = named_value(*range->getLHS());
      const Id highest = range->getRHS() ? named_value(*range->getRHS()) : lowest;
      parts.push_back(add({.op = Op::Case, .detail = label(entry)}, *entry, {lowest, highest}));
    }
    const Id jump = add({.op = Op::Switch, .detail = otherwise}, selection, parts);
    const Id end = add({.op = Op::Label, .detail = std::exchange(break_, outer_break)}, selection);
    return add({.op = Op::Block}, selection, {jump, end});
  }

  // Initializers.

  Id initialize(Id target, QualType type, const Expr& initial) {
    if (!in_table_ && !isa<clang::InitListExpr>(initial.IgnoreParens())) {
      return add({.op = Op::Assign, .type = declared_.type(type)}, initial,
                 {target, value(initial)});
    }
    llvm::SmallVector<Id> parts{target};
    add_elements(initial, 0, nullptr, parts);
    return add({.op = Op::Initialize, .type = declared_.type(type)}, initial, parts);
  }

  void add_elements(const Expr& initial, std::int64_t offset, const clang::FieldDecl* field,
                    llvm::SmallVectorImpl<Id>& parts) {
    const Expr* bare = initial.IgnoreParens();
    if (isa<clang::ImplicitValueInitExpr, clang::NoInitExpr>(bare)) return;
    const auto* list = dyn_cast<clang::InitListExpr>(bare);
    const Id member = field ? declared_.field(*field) : 0;
    if (!list) {
      const Id element = in_table_ ? named_value(initial) : value(initial);
      parts.push_back(
          add({.op = Op::Element, .detail = member, .value = offset}, initial, {element}));
      if (member) bind(member, element, offset - file_.fields[member].bit_offset / 8, initial);
      const code::Node& node = file_.nodes[element];
      holds_dispatch_ |= node.op == Op::Function ||
                         (node.op == Op::Integer && file_.constants[node.detail].is_ioctl);
      return;
    }
    const clang::RecordDecl* record = list->getType()->getAsRecordDecl();
    if (!record) {
      for (const auto& [index, item] : llvm::enumerate(list->inits())) {
        const auto size = context_.getTypeSizeInChars(item->getType()).getQuantity();
        add_elements(*item, offset + size * static_cast<std::int64_t>(index), field, parts);
      }
      return;
    }
    unsigned next = 0;
    for (const clang::FieldDecl* inner : record->fields()) {
      if (inner->isUnnamedBitField() || next == list->getNumInits()) continue;
      if (record->isUnion() && inner != list->getInitializedFieldInUnion()) continue;
      const auto start = static_cast<std::int64_t>(context_.getFieldOffset(inner) / 8);
      add_elements(*list->getInit(next++), offset + start, inner, parts);
    }
  }

  void bind(Id member, Id bound, std::uint32_t offset, const Expr& origin) {
    const code::Node* node = &file_.nodes[bound];
    while (node->op == Op::Cast) node = &file_.child(*node, 0);
    const std::string& name = file_.strings[file_.fields[member].name];
    const bool is_read_by_core = llvm::any_of(
        table_kinds(), [&](const TableKind& kind) { return llvm::is_contained(kind.bound, name); });
    if (node->op != Op::Function && !is_read_by_core) return;
    file_.bindings.push_back({member, static_cast<Id>(node - file_.nodes.data()), owner_, offset,
                              declared_.place(origin.getBeginLoc())});
  }

  // Expressions.

  Id named_value(const Expr& expression) {
    const Id id = value(expression);
    if (file_.nodes[id].op == Op::Integer) {
      const Id name = declared_.named_constant(expression);
      file_.nodes[id].detail = name;
    }
    return id;
  }

  /// Folding is tried from the top, so it must give up at once on what is seldom constant.
  std::optional<std::int64_t> folded(const Expr& expression) const {
    const auto* call = dyn_cast<clang::CallExpr>(&expression);
    clang::Expr::EvalResult result;
    if (!expression.getType()->isIntegralOrEnumerationType() || isa<clang::StmtExpr>(expression) ||
        (call && !call->getBuiltinCallee()) || !expression.EvaluateAsInt(result, context_)) {
      return std::nullopt;
    }
    return static_cast<std::int64_t>(result.Val.getInt().extOrTrunc(64).getZExtValue());
  }

  Id value(const Expr& written) {
    const Expr& at = *written.IgnoreParens();
    if (const std::optional<std::int64_t> constant = folded(at)) return integer(*constant, at);
    if (at.isGLValue()) return add({.op = Op::Load}, at, {object(at)});
    if (const auto* cast = dyn_cast<clang::CastExpr>(&at)) return conversion(*cast);
    if (const auto* call = dyn_cast<clang::CallExpr>(&at)) return call_of(*call);
    if (const auto* operation = dyn_cast<clang::BinaryOperator>(&at)) return binary(*operation);
    if (const auto* operation = dyn_cast<clang::UnaryOperator>(&at)) return unary(*operation);
    if (const auto* block = dyn_cast<clang::StmtExpr>(&at)) {
      return add({.op = Op::Block}, at, {statement(block->getSubStmt())});
    }
    if (const auto* test = dyn_cast<clang::ConditionalOperator>(&at)) {
      return choice(at, *test->getCond(), test->getTrueExpr(), test->getFalseExpr());
    }
    if (const auto* test = dyn_cast<clang::BinaryConditionalOperator>(&at)) {
      const Id kept = temporary(*test->getCommon());
      const Id store =
          add({.op = Op::Assign}, *test->getCommon(), {kept, value(*test->getCommon())});
      const Id load = add({.op = Op::Load}, *test->getCommon(), {kept});
      return add({.op = Op::If}, at, {store, load, value(*test->getFalseExpr())});
    }
    if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&at)) {
      if (const auto* function = dyn_cast<clang::FunctionDecl>(reference->getDecl())) {
        return add({.op = Op::Function, .detail = symbol(*function)}, at);
      }
    }
    if (isa<clang::MemberExpr>(at)) return add({.op = Op::Load}, at, {object(at)});
    if (const auto* constant = dyn_cast<clang::ConstantExpr>(&at))
      return value(*constant->getSubExpr());
    return add({}, at);
  }

  Id conversion(const clang::CastExpr& cast) {
    const Expr& operand = *cast.getSubExpr();
    switch (cast.getCastKind()) {
      case clang::CK_LValueToRValue:
      case clang::CK_FunctionToPointerDecay:
      case clang::CK_BuiltinFnToFnPtr:
      case clang::CK_ToVoid:
        return value(operand);
      case clang::CK_ArrayToPointerDecay:
        return add({.op = Op::Address}, cast, {object(operand)});
      case clang::CK_NullToPointer:
        return integer(0, cast);
      default:
        if (cast.getType()->isRecordType()) return value(operand);
        return add({.op = Op::Cast, .detail = isa<clang::ExplicitCastExpr>(cast)}, cast,
                   {value(operand)});
    }
  }

  std::int64_t stride_of(const Expr& pointer) {
    if (!pointer.getType()->isPointerType()) return 0;
    const Id element = file_.types[declared_.type(pointer.getType())].element;
    return std::max(file_.types[element].size, 1U);
  }

  Id binary(const clang::BinaryOperator& at) {
    const Expr* left = at.getLHS();
    const Expr* right = at.getRHS();
    if (at.isAssignmentOp()) {
      const Id target = changed_object(*left);
      const Id operand = value(*right);
      if (!at.isCompoundAssignmentOp()) {
        const code::Node member = file_.nodes[target];
        if (member.op == Op::Member) bind(member.detail, operand, 0, at);
        return add({.op = Op::Assign}, at, {target, operand});
      }
      const auto plain = clang::BinaryOperator::getOpForCompoundAssignment(at.getOpcode());
      return add({.op = Op::Update, .arithmetic = *operator_of(plain), .value = stride_of(*left)},
                 at, {target, operand});
    }
    if (at.getOpcode() == clang::BO_Add && right->getType()->isPointerType())
      std::swap(left, right);
    const Id first = at.isComparisonOp() ? named_value(*left) : value(*left);
    const Id second = at.isComparisonOp() ? named_value(*right) : value(*right);
    if (const std::optional<Operator> arithmetic = operator_of(at.getOpcode())) {
      const std::int64_t stride = at.getType()->isPointerType() ? stride_of(*left) : 0;
      return add({.op = Op::Binary, .arithmetic = *arithmetic, .value = stride}, at,
                 {first, second});
    }
    const Op op =
        at.isCommaOp() ? Op::Block : (at.getOpcode() == clang::BO_LAnd ? Op::And : Op::Or);
    return add({.op = op}, at, {first, second});
  }

  Id unary(const clang::UnaryOperator& at) {
    const Expr& operand = *at.getSubExpr();
    if (at.isIncrementDecrementOp()) {
      const Id target = changed_object(operand);
      const Id one =
          add({.op = Op::Integer, .type = declared_.type(context_.IntTy), .value = 1}, at);
      return add({.op = Op::Update,
                  .arithmetic = at.isIncrementOp() ? Operator::Add : Operator::Subtract,
                  .detail = at.isPostfix(),
                  .value = stride_of(operand)},
                 at, {target, one});
    }
    switch (at.getOpcode()) {
      case clang::UO_AddrOf:
        if (operand.getType()->isFunctionType()) return value(operand);
        return add({.op = Op::Address}, at, {object(operand)});
      case clang::UO_LNot:
        return add({.op = Op::Not}, at, {value(operand)});
      case clang::UO_Minus:
        return add({.op = Op::Binary, .arithmetic = Operator::Subtract}, at,
                   {integer(0, at), value(operand)});
      case clang::UO_Not:
        return add({.op = Op::Binary, .arithmetic = Operator::BitXor}, at,
                   {value(operand), integer(-1, at)});
      default:
        return value(operand);
    }
  }

  Id call_of(const clang::CallExpr& call) {
    const clang::FunctionDecl* callee = call.getDirectCallee();
    if (callee && callee->isNoReturn()) return add({.op = Op::Unreachable}, call);
    const KnownFunction* known = callee ? known_function(callee->getName()) : nullptr;
    if (known && known->effect == Effect::Ignored) return add({}, call);
    if (call.getBuiltinCallee() == clang::Builtin::BI__builtin_expect)
      return value(*call.getArg(0));
    if (const Id result = checked_arithmetic(call)) return result;
    if (callee) calls_.emplace_back(owner_, symbol(*callee));

    QualType signature = callee ? callee->getType() : call.getCallee()->getType();
    if (signature->isPointerType()) signature = signature->getPointeeType();
    const auto* prototype = signature->getAs<clang::FunctionProtoType>();
    llvm::SmallVector<Id> parts{value(*call.getCallee())};
    for (unsigned i = 0; i < call.getNumArgs(); ++i) {
      parts.push_back(value(*call.getArg(i)));
      if (!prototype || i >= prototype->getNumParams()) continue;
      // Clang sees no conversion where the parameter only adds `__user`.
      const Id parameter = declared_.type(prototype->getParamType(i));
      if (file_.types[parameter].is_user_address) {
        parts.back() = add({.op = Op::Cast, .type = parameter}, call, {parts.back()});
      }
    }
    return add({.op = Op::Call}, call, parts);
  }

  /// The overflow builtins, on a call in which nothing overflows.
  Id checked_arithmetic(const clang::CallExpr& call) {
    const unsigned builtin = call.getBuiltinCallee();
    if (builtin != clang::Builtin::BI__builtin_add_overflow &&
        builtin != clang::Builtin::BI__builtin_mul_overflow) {
      return 0;
    }
    const Id type = declared_.type(call.getArg(2)->getType()->getPointeeType());
    const bool is_sum = builtin == clang::Builtin::BI__builtin_add_overflow;
    const Id result = add(
        {.op = Op::Binary, .arithmetic = is_sum ? Operator::Add : Operator::Multiply, .type = type},
        call, {value(*call.getArg(0)), value(*call.getArg(1))});
    const Id target = add({.op = Op::Dereference, .type = type}, call, {value(*call.getArg(2))});
    return add({.op = Op::Block}, call,
               {add({.op = Op::Assign, .type = type}, call, {target, result}), integer(0, call)});
  }

  // Objects.

  Id temporary(const Expr& content) {
    slot_types_.push_back(declared_.type(content.getType()));
    return add({.op = Op::Local, .detail = static_cast<Id>(slot_types_.size() - 1)}, content);
  }

  Id changed_object(const Expr& expression) {
    const Id id = object(expression);
    const code::Node* root = &file_.nodes[id];
    while (root->child_count && root->op != Op::Load) root = &file_.child(*root, 0);
    if (root->op == Op::Global) written_.push_back(root->detail);
    return id;
  }

  Id object(const Expr& written) {
    const Expr& at = *written.IgnoreParens();
    if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&at)) {
      if (const auto* variable = dyn_cast<clang::VarDecl>(reference->getDecl())) {
        return variable->hasLocalStorage()
                   ? add({.op = Op::Local, .detail = slot(*variable)}, at)
                   : add({.op = Op::Global, .detail = symbol(*variable)}, at);
      }
    }
    if (const auto* member = dyn_cast<clang::MemberExpr>(&at)) {
      const Expr& base = *member->getBase();
      const auto& field = *llvm::cast<clang::FieldDecl>(member->getMemberDecl());
      const Id record = declared_.type(declared_type(*field.getParent()));
      const Id holder = base.isGLValue()
                            ? object(base)
                            : add({.op = Op::Dereference, .type = record}, base, {value(base)});
      return add({.op = Op::Member, .detail = declared_.field(field)}, at, {holder});
    }
    Id address = 0;
    const auto* operation = dyn_cast<clang::UnaryOperator>(&at);
    if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(&at)) {
      const Expr& base = *element->getBase();
      address = add({.op = Op::Binary, .value = stride_of(base)}, base,
                    {value(base), value(*element->getIdx())});
    } else if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(&at);
               literal && !in_table_) {
      const Id kept = temporary(at);
      address = add({.op = Op::Block}, at,
                    {initialize(kept, at.getType(), *literal->getInitializer()),
                     add({.op = Op::Address}, at, {kept})});
    } else if (operation && operation->getOpcode() == clang::UO_Deref) {
      address = value(*operation->getSubExpr());
    }
    return add({.op = Op::Dereference}, at, {address});
  }

  clang::ASTContext& context_;
  code::File& file_;
  Declarations declared_;
  llvm::DenseMap<const clang::Decl*, Id> symbols_;
  /// Entry n is symbol n + 1.
  std::vector<const clang::DeclaratorDecl*> queue_;
  std::vector<std::pair<Id, Id>> calls_;
  std::vector<Id> written_;

  // About the symbol that is being defined.
  Id owner_ = 0;
  llvm::DenseMap<const clang::VarDecl*, Id> slots_;
  std::vector<Id> slot_types_;
  llvm::DenseMap<const void*, Id> labels_;
  llvm::DenseSet<Id> jump_targets_;
  Id label_count_ = 0;
  Id break_ = 0;
  Id continue_ = 0;
  bool in_table_ = false;
  bool holds_dispatch_ = false;
};

}  // namespace

Expected<code::File> lower_file(SourceToParse source,
                                const std::vector<std::string>& kernel_folders) {
  const std::string own = resource_folder.str() + "/kernel";
  source.flags.insert(source.flags.begin(),
                      {"-nostdinc", "-I" + own + "/include", "-D__NO_FORTIFY"});
  source.flags.insert(source.flags.end(), {"-include", own + "/prelude.h", "-fno-builtin",
                                           "-isystem", resource_folder.str() + "/clang"});
  source.needs_body = [&](const clang::FunctionDecl& function, StringRef file, StringRef body) {
    if (const KnownFunction* known = known_function(function.getName())) {
      return known->effect == Effect::Parsed;
    }
    const bool is_kernel_header = llvm::any_of(kernel_folders, [&](const std::string& folder) {
      const auto rest = path_below(file, folder);
      return rest && rest->ends_with(".h") &&
             (rest->starts_with("include/") || rest->starts_with("arch/"));
    });
    return !is_kernel_header ||
           llvm::any_of(std::array{"_user", "compat", "ioctl", "_IOC", "cmd)", "cmd,", "sockptr"},
                        [&](const char* word) { return body.contains(word); });
  };
  code::File file{.path = source.path};
  Error error = parse_source(
      source, [&](clang::ASTContext& context) { Lowering(context, kernel_folders, file).run(); });
  if (error) return error;
  return file;
}

}  // namespace abiparity::audit
