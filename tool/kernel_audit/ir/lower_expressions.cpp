#include <clang/AST/RecordLayout.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/TargetInfo.h>

#include "input/clang_declarations.hpp"
#include "kernel_audit/ir/knowledge.hpp"
#include "kernel_audit/ir/lowering.hpp"

namespace abiparity::audit {

using clang::QualType;
using code::Id;
using code::Op;
using code::Operator;
using llvm::dyn_cast;
using llvm::isa;

Id Lowering::named_value(const Expr& expression) {
  const Id id = value(expression);
  if (file_.nodes[id].op == Op::Integer) {
    const Id name = declared_.named_constant(expression);
    file_.nodes[id].detail = name;
  }
  return id;
}

/// Folding is tried from the top, so it must give up at once on what is seldom constant.
std::optional<std::int64_t> Lowering::folded(const Expr& expression) const {
  const auto* call = dyn_cast<clang::CallExpr>(&expression);
  clang::Expr::EvalResult result;
  if (!expression.getType()->isIntegralOrEnumerationType() || isa<clang::StmtExpr>(expression) ||
      (call && !call->getBuiltinCallee()) || !expression.EvaluateAsInt(result, context_)) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(result.Val.getInt().extOrTrunc(64).getZExtValue());
}

Id Lowering::value(const Expr& written) {
  const Expr& at = *written.IgnoreParens();
  if (const std::optional<std::int64_t> constant = folded(at))
    return add({.op = Op::Integer, .detail = declared_.measure(at), .value = *constant}, at);
  if (at.isGLValue() || isa<clang::MemberExpr>(at)) return loaded(at);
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
    const Id kept = temporary(test->getCommon()->getType(), at);
    const Id store = add({.op = Op::Assign}, *test->getCommon(), {kept, value(*test->getCommon())});
    const Id load = add({.op = Op::Load}, *test->getCommon(), {kept});
    return add({.op = Op::If}, at,
               {store, at.getType()->isVoidType() ? load : add({.op = Op::Cast}, at, {load}),
                value(*test->getFalseExpr())});
  }
  if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&at)) {
    if (const auto* function = dyn_cast<clang::FunctionDecl>(reference->getDecl())) {
      return add({.op = Op::Function, .detail = symbol(*function)}, at);
    }
  }
  if (const auto* offset = dyn_cast<clang::OffsetOfExpr>(&at)) return offset_of(*offset);
  if (const auto* constant = dyn_cast<clang::ConstantExpr>(&at))
    return value(*constant->getSubExpr());
  if (const auto* name = dyn_cast<clang::PredefinedExpr>(&at))
    return value(*name->getFunctionName());
  llvm::SmallVector<Id> operands;
  for (const Stmt* child : at.children()) {
    if (const auto* operand = llvm::dyn_cast_or_null<Expr>(child))
      operands.push_back(value(*operand));
  }
  return add({}, at, operands);
}

Id Lowering::offset_of(const clang::OffsetOfExpr& at) {
  QualType type = at.getTypeSourceInfo()->getType();
  Id sum = integer(0, at);
  for (unsigned i = 0; i < at.getNumComponents(); ++i) {
    const clang::OffsetOfNode& step = at.getComponent(i);
    Id part = 0;
    if (step.getKind() == clang::OffsetOfNode::Array) {
      type = context_.getAsArrayType(type)->getElementType();
      const Id index =
          add({.op = Op::Cast}, at, {value(*at.getIndexExpr(step.getArrayExprIndex()))});
      part = add({.op = Op::Binary, .arithmetic = Operator::Multiply}, at,
                 {index, integer(context_.getTypeSizeInChars(type).getQuantity(), at)});
    } else {
      type = step.getField()->getType();
      part = integer(static_cast<std::int64_t>(context_.getFieldOffset(step.getField()) / 8), at);
    }
    sum = add({.op = Op::Binary}, at, {sum, part});
  }
  return sum;
}

Id Lowering::conversion(const clang::CastExpr& cast) {
  const Expr& operand = *cast.getSubExpr();
  switch (cast.getCastKind()) {
    case clang::CK_LValueToRValue:
    case clang::CK_FunctionToPointerDecay:
    case clang::CK_BuiltinFnToFnPtr:
    case clang::CK_ToVoid:
      return value(operand);
    case clang::CK_ArrayToPointerDecay:
      return address_of(cast, object(operand));
    case clang::CK_NullToPointer:
      return integer(0, cast);
    default:
      if (cast.getType()->isRecordType()) return value(operand);
      if (cast.getCastKind() == clang::CK_IntegralToPointer)
        file_.symbols[owner_].meets_user |=
            file_.types[declared_.type(cast.getType())].is_user_address;
      return add({.op = Op::Cast, .detail = isa<clang::ExplicitCastExpr>(cast)}, cast,
                 {value(operand)});
  }
}

std::int64_t Lowering::stride_of(const Expr& pointer) {
  if (!pointer.getType()->isPointerType()) return 0;
  const Id element = file_.types[declared_.type(pointer.getType())].element;
  return std::max(file_.types[element].size, 1U);
}

/// `kept.token = given.token`, for a pointer that fills its union, moves the union's bytes wherever
/// a 32-bit program has put its own. 0 for any other expression, and where the byte order hides
/// that.
Id Lowering::union_copy(const clang::BinaryOperator& at) {
  const auto* to = dyn_cast<clang::MemberExpr>(at.getLHS()->IgnoreParens());
  const auto* from = dyn_cast<clang::MemberExpr>(at.getRHS()->IgnoreParenImpCasts());
  if (!context_.getTargetInfo().isBigEndian() || at.getOpcode() != clang::BO_Assign || !to ||
      !from || to->getMemberDecl() != from->getMemberDecl())
    return 0;
  const Id member = declared_.field(*llvm::cast<clang::FieldDecl>(to->getMemberDecl()));
  const code::Type arm = file_.types[file_.fields[member].type];
  const code::Type holder = file_.types[file_.fields[member].record];
  if (holder.kind != code::Type::Kind::Union || arm.kind != code::Type::Kind::Pointer ||
      arm.is_user_address || arm.size != holder.size)
    return 0;
  const Id bytes = declared_.type(context_.UnsignedLongLongTy);
  const auto bytes_of = [&](const clang::MemberExpr& side) {
    const Expr& base = *side.getBase();
    return add(
        {.op = Op::Dereference, .type = bytes}, side,
        {side.isArrow() ? value(base)
                        : address_of(side, &side == to ? changed_object(base) : object(base))});
  };
  const Id target = bytes_of(*to);
  const Id source = add({.op = Op::Load, .type = bytes}, *from, {bytes_of(*from)});
  return add({.op = Op::Assign}, at, {target, source});
}

Id Lowering::binary(const clang::BinaryOperator& at) {
  const Expr* left = at.getLHS();
  const Expr* right = at.getRHS();
  if (const Id copy = union_copy(at)) return copy;
  if (at.isAssignmentOp()) {
    const Id target = changed_object(*left);
    const Id operand = value(*right);
    if (!at.isCompoundAssignmentOp()) {
      const code::Node member = file_.nodes[target];
      if (member.op == Op::Member) bind(member.detail, operand, 0, at);
      return add({.op = Op::Assign}, at, {target, operand});
    }
    mark_read(target);
    const auto plain = clang::BinaryOperator::getOpForCompoundAssignment(at.getOpcode());
    return add({.op = Op::Update, .arithmetic = *operator_of(plain), .value = stride_of(*left)}, at,
               {target, operand});
  }
  if (at.getOpcode() == clang::BO_Add && right->getType()->isPointerType()) std::swap(left, right);
  const Id first = at.isComparisonOp() ? named_value(*left) : value(*left);
  const Id second = at.isComparisonOp() ? named_value(*right) : value(*right);
  if (const std::optional<Operator> arithmetic = operator_of(at.getOpcode())) {
    const std::int64_t stride = at.getType()->isPointerType() ? stride_of(*left) : 0;
    const Id result =
        add({.op = Op::Binary, .arithmetic = *arithmetic, .value = stride}, at, {first, second});
    if (at.getOpcode() != clang::BO_Sub || !right->getType()->isPointerType()) return result;
    return add({.op = Op::Binary, .arithmetic = Operator::Divide}, at,
               {result, integer(stride_of(*left), at)});
  }
  const Op op = at.isCommaOp() ? Op::Block : (at.getOpcode() == clang::BO_LAnd ? Op::And : Op::Or);
  return add({.op = op}, at, {first, second});
}

Id Lowering::unary(const clang::UnaryOperator& at) {
  const Expr& operand = *at.getSubExpr();
  if (at.isIncrementDecrementOp()) {
    const Id target = changed_object(operand);
    mark_read(target);
    const Id one = add({.op = Op::Integer, .type = declared_.type(context_.IntTy), .value = 1}, at);
    return add({.op = Op::Update,
                .arithmetic = at.isIncrementOp() ? Operator::Add : Operator::Subtract,
                .detail = at.isPostfix(),
                .value = stride_of(operand)},
               at, {target, one});
  }
  switch (at.getOpcode()) {
    case clang::UO_AddrOf:
      if (operand.getType()->isFunctionType()) return value(operand);
      return address_of(at, object(operand));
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

Id Lowering::call_of(const clang::CallExpr& call) {
  const clang::FunctionDecl* callee = call.getDirectCallee();
  if (callee && callee->isNoReturn()) return add({.op = Op::Unreachable}, call);
  const KnownFunction* known = callee ? known_function(callee->getName()) : nullptr;
  if ((known && known->effect == Effect::Ignored) || (callee && is_tracepoint(*callee)))
    return integer(0, call);
  if (call.getBuiltinCallee() == clang::Builtin::BI__builtin_expect) return value(*call.getArg(0));
  if (const Id result = checked_arithmetic(call)) return result;
  if (callee) calls_.emplace_back(owner_, symbol(*callee));

  QualType signature = callee ? callee->getType() : call.getCallee()->getType();
  if (signature->isPointerType()) signature = signature->getPointeeType();
  const auto* prototype = signature->getAs<clang::FunctionProtoType>();
  llvm::SmallVector<Id> parts{value(*call.getCallee())};
  // A file's own function that takes plain bytes may put them into a message.
  const auto takes_bytes = [](const clang::ParmVarDecl* it) {
    return it->getType()->isVoidPointerType();
  };
  const bool names_constants =
      callee && (known_carrier(callee->getName()) ||
                 (callee->isStatic() &&
                  file_.strings[file_.symbols[symbol(*callee)].place.file].ends_with(".c") &&
                  llvm::any_of(callee->parameters(), takes_bytes)));
  for (unsigned i = 0; i < call.getNumArgs(); ++i) {
    parts.push_back(names_constants ? named_value(*call.getArg(i)) : value(*call.getArg(i)));
    if (!prototype || i >= prototype->getNumParams()) continue;
    // Clang sees no conversion where the parameter only adds `__user`.
    const Id parameter = declared_.type(prototype->getParamType(i));
    if (file_.types[parameter].is_user_address) {
      parts.back() = add({.op = Op::Cast, .type = parameter}, call, {parts.back()});
    }
  }
  return add({.op = Op::Call}, call, parts);
}

bool Lowering::is_tracepoint(const clang::FunctionDecl& function) const {
  llvm::StringRef name = function.getName();
  if (!name.consume_front("trace_")) return false;
  name.consume_back("_enabled");
  const clang::IdentifierInfo& variable = context_.Idents.get(("__tracepoint_" + name).str());
  return !context_.getTranslationUnitDecl()->lookup(&variable).empty();
}

/// The overflow builtins: they store the wrapped result, and say whether it is wrong.
Id Lowering::checked_arithmetic(const clang::CallExpr& call) {
  Operator arithmetic = Operator::Add;
  switch (call.getBuiltinCallee()) {
    case clang::Builtin::BI__builtin_add_overflow:
      break;
    case clang::Builtin::BI__builtin_sub_overflow:
      arithmetic = Operator::Subtract;
      break;
    case clang::Builtin::BI__builtin_mul_overflow:
      arithmetic = Operator::Multiply;
      break;
    default:
      return 0;
  }
  const Id type = declared_.type(call.getArg(2)->getType()->getPointeeType());
  llvm::SmallVector<Id> steps;
  llvm::SmallVector<Id> operands;
  llvm::SmallVector<Id> converted;
  for (const Expr* operand : {call.getArg(0), call.getArg(1)}) {
    const Id kept = temporary(operand->getType(), call);
    steps.push_back(add({.op = Op::Assign}, *operand, {kept, value(*operand)}));
    operands.push_back(add({.op = Op::Load}, *operand, {kept}));
    converted.push_back(add({.op = Op::Cast, .type = type}, call, {operands.back()}));
  }
  const Id result =
      add({.op = Op::Binary, .arithmetic = arithmetic, .type = type}, call, converted);
  const Id target = add({.op = Op::Dereference, .type = type}, call, {value(*call.getArg(2))});
  steps.push_back(add({.op = Op::Assign, .type = type}, call, {target, result}));
  steps.push_back(
      add({.op = Op::Overflows, .arithmetic = arithmetic, .detail = type}, call, operands));
  return add({.op = Op::Block}, call, steps);
}

Id Lowering::temporary(QualType type, const Stmt& origin) {
  const Id lowered = declared_.type(type);
  frame_.push_back({lowered, file_.types[lowered].is_aggregate()});
  return add({.op = Op::Local, .type = lowered, .detail = static_cast<Id>(frame_.size() - 1)},
             origin);
}

void Lowering::mark_if_arm(Id member) {
  code::Field& field = file_.fields[member];
  field.is_read |= file_.types[field.record].kind == code::Type::Kind::Union;
}

void Lowering::mark_read(Id object) {
  for (const code::Node* node = &file_.nodes[object];
       node->op == Op::Member || node->op == Op::Index; node = &file_.child(*node, 0)) {
    if (node->op == Op::Member) file_.fields[node->detail].is_read = true;
  }
}

Id Lowering::loaded(const Expr& expression) {
  const Id source = object(expression);
  mark_read(source);
  return add({.op = Op::Load}, expression, {source});
}

Id Lowering::address_of(const Expr& at, Id object) {
  if (file_.nodes[object].op == Op::Local) frame_[file_.nodes[object].detail].is_in_memory = true;
  mark_read(object);
  return add({.op = Op::Address}, at, {object});
}

Id Lowering::changed_object(const Expr& expression) {
  const Id id = object(expression);
  const code::Node* root = &file_.nodes[id];
  for (const code::Node* node = root; node->op == Op::Member || node->op == Op::Index;
       node = &file_.child(*node, 0)) {
    if (node->op == Op::Member) mark_if_arm(node->detail);
  }
  while (root->child_count && root->op != Op::Load) root = &file_.child(*root, 0);
  if (root->op == Op::Global) written_.push_back(root->detail);
  return id;
}

Id Lowering::object(const Expr& written) {
  const Expr& at = *written.IgnoreParens();
  if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&at)) {
    if (const auto* variable = dyn_cast<clang::VarDecl>(reference->getDecl())) {
      return variable->hasLocalStorage() ? add({.op = Op::Local, .detail = slot(*variable)}, at)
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
  if (const auto* name = dyn_cast<clang::PredefinedExpr>(&at))
    return object(*name->getFunctionName());
  if (const auto* words = dyn_cast<clang::StringLiteral>(&at)) {
    return add({.op = Op::Global, .detail = unnamed_symbol("\"" + words->getBytes().str(), {})},
               at);
  }
  Id address = 0;
  const auto* operation = dyn_cast<clang::UnaryOperator>(&at);
  if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(&at)) {
    const Expr& base = *element->getBase();
    const clang::RecordDecl* pointee =
        at.getType()->isPointerType() ? at.getType()->getPointeeType()->getAsRecordDecl() : nullptr;
    // An attribute of netlink goes by its place in such an array.
    const auto index = [&] {
      const Expr& position = *element->getIdx();
      return pointee && pointee->getName() == "nlattr" ? named_value(position) : value(position);
    };
    const auto* decay = dyn_cast<clang::ImplicitCastExpr>(base.IgnoreParens());
    if (decay && decay->getCastKind() == clang::CK_ArrayToPointerDecay) {
      const Id array = object(*decay->getSubExpr());
      return add({.op = Op::Index}, at, {array, index()});
    }
    address = add({.op = Op::Binary, .value = stride_of(base)}, base, {value(base), index()});
  } else if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(&at);
             literal && !in_table_) {
    const Id kept = temporary(at.getType(), at);
    address =
        add({.op = Op::Block}, at,
            {initialize(kept, at.getType(), *literal->getInitializer()), address_of(at, kept)});
  } else if (operation && operation->getOpcode() == clang::UO_Deref) {
    address = value(*operation->getSubExpr());
  } else {
    address = add({.type = declared_.type(context_.VoidPtrTy)}, at);
  }
  return add({.op = Op::Dereference}, at, {address});
}

}  // namespace abiparity::audit
