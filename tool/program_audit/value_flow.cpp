#include "program_audit/value_flow.hpp"

#include <clang/AST/ExprCXX.h>
#include <clang/Basic/Builtins.h>
#include <llvm/Support/SaveAndRestore.h>

#include "input/clang_declarations.hpp"
#include "program_audit/library_types.hpp"

namespace abiparity {
namespace {

using namespace clang;

/// Only constants that are defined by each other get this deep.
constexpr unsigned deepest_expression = 500;

constexpr std::uint64_t nanoseconds_a_second = 1'000'000'000;
/// A power of two from here on that is shifted is a size, such as a page's, and no mask.
constexpr std::uint64_t smallest_block = 512;

/// A value that fits 32 bits can no longer lose any.
Flow settled(Flow flow) {
  if (flow.largest <= Flow::largest_32) flow.member = nullptr;
  if (!flow.member) flow.may_fit = false;
  return flow;
}

std::uint64_t all_bits_up_to(std::uint64_t value) {
  return value == 0 ? 0 : llvm::maxUIntN(llvm::bit_width(value));
}

Flow member_value(const SharedMember& member) {
  if (member.field && member.field->isBitField()) {
    return settled({.largest = llvm::maxUIntN(bit_field_width(*member.field)), .member = &member});
  }
  return settled(
      {.largest = member.is_bounded ? Flow::largest_32 : Flow::unbounded, .member = &member});
}

/// `count * enabled / running` scales a count, where `part * 100 / whole` gives a small number.
bool is_product_of_variables(const Expr& expression, const ASTContext& context) {
  const auto* product = dyn_cast<BinaryOperator>(expression.IgnoreParenCasts());
  return product && product->getOpcode() == BO_Mul && !product->getLHS()->isEvaluatable(context) &&
         !product->getRHS()->isEvaluatable(context);
}

/// A constant such as MAP_FAILED, or an offset from a null pointer, is no address.
bool is_number(const Expr& pointer, const ASTContext& context) {
  Expr::EvalResult result;
  return pointer.EvaluateAsRValue(result, context) && result.Val.isLValue() &&
         !result.Val.getLValueBase();
}

bool always_overflows(const BinaryOperator* shift, const ASTContext& context) {
  return shift && shift->getRHS()->isEvaluatable(context);
}

/// The operand of a cast that loses nothing, or the expression itself.
const Expr* without_widening(const Expr* expression, const ASTContext& context) {
  for (;;) {
    expression = expression->IgnoreParens();
    const auto* cast = dyn_cast<CastExpr>(expression);
    if (!cast || scalar_bits(context, cast->getType()) <
                     scalar_bits(context, cast->getSubExpr()->getType())) {
      return expression;
    }
    expression = cast->getSubExpr();
  }
}

const Expr* find_address(const Stmt* statement, const ASTContext& context) {
  if (!statement) return nullptr;
  if (const auto* address = dyn_cast<UnaryOperator>(statement);
      address && address->getOpcode() == UO_AddrOf &&
      scalar_bits(context, address->getSubExpr()->getType()) == 64) {
    return address;
  }
  for (const Stmt* child : statement->children()) {
    if (const Expr* found = find_address(child, context)) return found;
  }
  return nullptr;
}

const Expr* result_of(const StmtExpr& block) {
  for (const Stmt* statement : llvm::reverse(block.getSubStmt()->body())) {
    if (isa<NullStmt>(statement)) continue;
    const auto* last = dyn_cast<ValueStmt>(statement);
    return last ? last->getExprStmt() : nullptr;
  }
  return nullptr;
}

}  // namespace

Flow join(const Flow& one, const Flow& other) {
  const auto first = [](auto* a, auto* b) { return a ? a : b; };
  const auto is_surely_wide = [](const Flow& it) { return it.member && !it.may_fit; };
  // A member with a role makes a cast count, so it must not be hidden behind one without.
  const auto rank = [&](const Flow& it) {
    return it.member ? 1 + 2 * is_surely_wide(it) + it.member->role.has_value() : 0;
  };
  const Flow& source = rank(other) > rank(one) ? other : one;
  return {.largest = std::max(one.largest, other.largest),
          .is_constant = one.is_constant && other.is_constant && one.largest == other.largest,
          .member = source.member,
          .may_fit = source.may_fit,
          .is_argument = one.is_argument || other.is_argument,
          .narrowed_from = first(one.narrowed_from, other.narrowed_from),
          .points_to_words = one.points_to_words || other.points_to_words,
          .points_to = first(one.points_to, other.points_to),
          .was_pointer = one.was_pointer || other.was_pointer,
          .signed_pointer = first(one.signed_pointer, other.signed_pointer),
          .short_shift = first(one.short_shift, other.short_shift),
          .short_complement = first(one.short_complement, other.short_complement)};
}

Place place_of(const Expr* expression) {
  expression = expression->IgnoreParenImpCasts();
  if (const auto* name = dyn_cast<DeclRefExpr>(expression)) {
    if (!isa<VarDecl>(name->getDecl())) return {};
    return {llvm::cast<ValueDecl>(name->getDecl()->getCanonicalDecl())};
  }
  const auto* access = dyn_cast<MemberExpr>(expression);
  if (!access || !isa<FieldDecl>(access->getMemberDecl())) return {};
  if (isa<CXXThisExpr>(access->getBase()->IgnoreParenImpCasts())) return {access->getMemberDecl()};
  Place place = place_of(access->getBase());
  if (!place.empty()) place.push_back(access->getMemberDecl());
  return place;
}

const Expr* address_read_once(const StmtExpr& block, const ASTContext& context) {
  const Expr* result = result_of(block);
  const auto* access = result ? dyn_cast<MemberExpr>(result->IgnoreParenImpCasts()) : nullptr;
  const auto* field = access ? dyn_cast<FieldDecl>(access->getMemberDecl()) : nullptr;
  if (!field || !field->getParent()->isUnion() || access->isArrow()) return nullptr;
  return find_address(block.getSubStmt(), context);
}

Flow FlowEvaluator::unknown(QualType type) const {
  const unsigned bits = scalar_bits(context_, type);
  if (bits == 0) return {};
  type = type.getNonReferenceType();
  if (type->isBooleanType()) return {.largest = 1};
  if (type->isPointerType()) {
    const SharedMember* payload = shared_.payload_after(type->getPointeeType());
    return {
        .largest = llvm::maxUIntN(bits),
        .points_to_words =
            payload || is_fixed_word(context_, context_.getBaseElementType(type->getPointeeType())),
        .points_to = payload};
  }
  const auto* enumeration = type->getAs<EnumType>();
  if (enumeration && enumeration->getDecl()->getNumNegativeBits() == 0 &&
      !enumeration->getDecl()->enumerators().empty() && bits < 64) {
    return {.largest = llvm::maxUIntN(std::max(1U, enumeration->getDecl()->getNumPositiveBits()))};
  }
  return {.largest = llvm::maxUIntN(std::min(bits, 64U))};
}

Flow FlowEvaluator::summarized(const Decl& declaration, QualType type) {
  const Decl* canonical = declaration.getCanonicalDecl();
  consulted.insert(canonical);
  const auto known = summaries.find(canonical);
  return known == summaries.end() ? unknown(type) : join(known->second, unknown(type));
}

Flow FlowEvaluator::declared(const ValueDecl& declaration) {
  const QualType type = declaration.getType();
  const SharedMember* member = shared_.find(&declaration);
  // The value of an array is its address.
  if (type.getNonReferenceType()->isArrayType()) {
    return {.points_to_words =
                is_fixed_word(context_, context_.getBaseElementType(type.getNonReferenceType())),
            .points_to = member ? member : summarized(declaration, type).points_to};
  }
  if (member && type->isRecordType()) return {.points_to_words = true, .points_to = member};
  if (member) return member_value(*member);
  if (const auto* field = dyn_cast<FieldDecl>(&declaration); field && field->isBitField()) {
    return {.largest = llvm::maxUIntN(std::clamp(bit_field_width(*field), 1U, 64U))};
  }
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  if (variable && variable->hasGlobalStorage() && type.isConstQualified()) {
    if (const Expr* initial = variable->getAnyInitializer()) return value(initial, {});
  }
  return summarized(declaration, type);
}

Flow FlowEvaluator::value(const Place& place, const FlowState& state) {
  assert(!place.empty());
  const Flow* known = state.find(place);
  return known ? *known : declared(*place.back());
}

Flow FlowEvaluator::value(const Expr* expression, const FlowState& state) {
  if (depth_ > deepest_expression || expression->isInstantiationDependent()) {
    return unknown(expression->getType());
  }
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  Flow flow = evaluate(*expression->IgnoreParens(), state);
  const QualType type = expression->getType();
  const unsigned bits = scalar_bits(context_, type);
  if (bits == 0 || type->isPointerType()) return flow;
  if (Expr::EvalResult result; bits <= 64 && expression->EvaluateAsInt(result, context_)) {
    flow.largest = result.Val.getInt().getZExtValue();
    flow.is_constant = true;
  }
  flow.largest = std::min(flow.largest, llvm::maxUIntN(std::min(bits, 64U)));
  return settled(flow);
}

Flow FlowEvaluator::evaluate(const Expr& expression, const FlowState& state) {
  const QualType type = expression.getType();
  if (const auto* it = dyn_cast<CastExpr>(&expression)) return cast(*it, state);
  if (const Place place = place_of(&expression); !place.empty()) return value(place, state);
  if (const auto* it = dyn_cast<MemberExpr>(&expression)) return declared(*it->getMemberDecl());
  if (const auto* it = dyn_cast<DeclRefExpr>(&expression)) {
    if (const auto* name = dyn_cast<BindingDecl>(it->getDecl()); name && name->getBinding()) {
      return value(name->getBinding(), state);
    }
    const auto* enumerator = dyn_cast<EnumConstantDecl>(it->getDecl());
    const Expr* initial = enumerator ? enumerator->getInitExpr() : nullptr;
    return initial ? value(initial, {}) : unknown(type);
  }
  if (const auto* it = dyn_cast<ArraySubscriptExpr>(&expression)) {
    return pointee(value(it->getBase(), state), type);
  }
  if (const auto* it = dyn_cast<UnaryOperator>(&expression)) return unary(*it, state);
  if (const auto* it = dyn_cast<BinaryOperator>(&expression)) {
    if (it->getOpcode() == BO_Comma || it->getOpcode() == BO_Assign) {
      return value(it->getRHS(), state);
    }
    if (it->isAssignmentOp()) return value(it->getLHS(), state);
    if (it->isComparisonOp() || it->isLogicalOp()) return {.largest = 1};
    return arithmetic(*it, it->getOpcode(), type, value(it->getLHS(), state),
                      value(it->getRHS(), state));
  }
  if (const auto* it = dyn_cast<AbstractConditionalOperator>(&expression)) {
    const auto branch = [&](bool holds) {
      FlowState narrowed = state;
      assume(it->getCond(), holds, narrowed);
      return value(holds ? it->getTrueExpr() : it->getFalseExpr(), narrowed);
    };
    if (bool holds = false; it->getCond()->EvaluateAsBooleanCondition(holds, context_)) {
      return branch(holds);
    }
    return join(branch(true), branch(false));
  }
  if (const auto* it = dyn_cast<CallExpr>(&expression)) return call(*it, state);
  if (const auto* it = dyn_cast<CXXConstructExpr>(&expression)) {
    // A span, a vector or an iterator that is made from the words has them too.
    const bool holds_words = it->getNumArgs() > 0 && !library_class_name(type).empty() &&
                             scalar_bits(context_, element_of(type)) == 64;
    return {.points_to = holds_words ? value(it->getArg(0), state).points_to : nullptr};
  }
  if (const auto* it = dyn_cast<AtomicExpr>(&expression)) {
    return pointee(value(it->getPtr(), state), type);
  }

  const Expr* inner = nullptr;
  if (const auto* block = dyn_cast<StmtExpr>(&expression)) {
    const Expr* address = address_read_once(*block, context_);
    if (address) return pointee(value(address, state), type);
    inner = result_of(*block);
  }
  if (const auto* it = dyn_cast<OpaqueValueExpr>(&expression)) inner = it->getSourceExpr();
  if (const auto* it = dyn_cast<CXXBindTemporaryExpr>(&expression)) inner = it->getSubExpr();
  if (const auto* it = dyn_cast<FullExpr>(&expression)) inner = it->getSubExpr();
  if (const auto* it = dyn_cast<MaterializeTemporaryExpr>(&expression)) inner = it->getSubExpr();
  if (const auto* it = dyn_cast<InitListExpr>(&expression);
      it && it->getNumInits() == 1 && type->isScalarType()) {
    inner = it->getInit(0);
  }
  return inner ? value(inner, state) : unknown(type);
}

Flow FlowEvaluator::pointee(const Flow& pointer, QualType type) const {
  if (type->isArrayType()) return pointer;
  if (!pointer.points_to || !type->isIntegerType() || scalar_bits(context_, type) != 64) {
    return unknown(type);
  }
  Flow flow = member_value(*pointer.points_to);
  flow.is_argument = pointer.is_argument;
  return flow;
}

Flow FlowEvaluator::address_of(const Expr* object, const FlowState& state) {
  object = object->IgnoreParens();
  if (object->getType()->isArrayType()) return value(object, state);
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(object)) {
    return value(element->getBase(), state);
  }
  if (const auto* it = dyn_cast<UnaryOperator>(object); it && it->getOpcode() == UO_Deref) {
    return value(it->getSubExpr(), state);
  }
  if (const SharedMember* payload = shared_.payload_after(object->getType())) {
    return {.points_to_words = true, .points_to = payload};
  }
  const auto* access = dyn_cast<MemberExpr>(object);
  if (const auto* element = dyn_cast<CallExpr>(object); element && object_of(*element)) {
    return {.points_to_words = is_fixed_word(context_, object->getType()),
            .points_to = value(element, state).member};
  }
  return {.points_to_words = is_fixed_word(context_, object->getType()),
          .points_to = access ? shared_.find(access->getMemberDecl()) : nullptr};
}

Flow FlowEvaluator::converted(Flow flow, QualType from, QualType to) const {
  const unsigned from_bits = std::min(scalar_bits(context_, from), 64U);
  const unsigned to_bits = std::min(scalar_bits(context_, to), 64U);
  if (from_bits == 0 || to_bits == 0) return unknown(to);
  if (to_bits > from_bits && from->isSignedIntegerOrEnumerationType() &&
      flow.largest > llvm::maxUIntN(from_bits - 1)) {
    flow.largest = llvm::maxUIntN(to_bits);
    flow.is_constant = false;
    flow.short_complement = nullptr;
  }
  if (to_bits < from_bits) {
    flow.narrowed_from = flow.member;
    flow.is_constant &= flow.largest <= llvm::maxUIntN(to_bits);
    flow.largest = std::min(flow.largest, llvm::maxUIntN(to_bits));
  }
  // Each was reported where it became 64 bits, or no longer has a bit to lose.
  if (to_bits == 64 || to_bits < from_bits || (is_plainly_fixed(to) && !is_plainly_fixed(from)))
    flow.short_shift = nullptr;
  if (to_bits < from_bits) flow.short_complement = nullptr;
  if (to_bits == 64 || !to->isSignedIntegerType()) flow.signed_pointer = nullptr;
  return settled(flow);
}

Flow FlowEvaluator::cast(const CastExpr& cast, const FlowState& state) {
  const Expr* operand = cast.getSubExpr();
  const QualType type = cast.getType();
  switch (cast.getCastKind()) {
    case CK_IntegralCast: {
      const Flow from = value(operand, state);
      Flow flow = converted(from, operand->getType(), type);
      if (from.was_pointer && !flow.signed_pointer && type->isSignedIntegerType() &&
          scalar_bits(context_, type) < 64) {
        flow.signed_pointer = &cast;
      }
      // `(unsigned long)-1` is one more way to write `~0UL`.
      const auto* implicit = dyn_cast<ImplicitCastExpr>(&cast);
      const auto* negated = dyn_cast<UnaryOperator>(operand->IgnoreParens());
      if (negated && negated->getOpcode() == UO_Minus && from.is_constant &&
          (!implicit || implicit->isPartOfExplicitCast()) && type->isUnsignedIntegerType() &&
          scalar_bits(context_, type) == 32) {
        flow.short_complement = &cast;
      }
      return flow;
    }
    case CK_PointerToIntegral: {
      if (is_number(*operand, context_)) return unknown(type);
      if (const Place place = place_of(operand);
          place.size() == 1 && numbers_as_pointers.contains(place[0])) {
        return unknown(type);
      }
      const bool is_short = type->isSignedIntegerType() && scalar_bits(context_, type) < 64;
      return {.largest = unknown(type).largest,
              .was_pointer = true,
              .signed_pointer = is_short ? &cast : nullptr};
    }
    case CK_BitCast: {
      // A pointer to void or to bytes still points at the words. One to a record does not.
      const QualType target = type->getPointeeType();
      const bool keeps_words = !target.isNull() && (target->isVoidType() || target->isCharType() ||
                                                    scalar_bits(context_, target) == 64);
      return keeps_words ? join(value(operand, state), unknown(type)) : unknown(type);
    }
    case CK_LValueToRValue:
    case CK_NoOp:
    case CK_ConstructorConversion:
    case CK_ArrayToPointerDecay:
    case CK_AtomicToNonAtomic:
      return value(operand, state);
    default:
      return unknown(type);
  }
}

Flow FlowEvaluator::unary(const UnaryOperator& operation, const FlowState& state) {
  const QualType type = operation.getType();
  switch (operation.getOpcode()) {
    case UO_AddrOf:
      return address_of(operation.getSubExpr(), state);
    case UO_Deref:
      return pointee(value(operation.getSubExpr(), state), type);
    case UO_LNot:
      return {.largest = 1};
    case UO_Not:
    case UO_Minus: {
      const Flow operand = value(operation.getSubExpr(), state);
      const bool is_short = type->isUnsignedIntegerType() && scalar_bits(context_, type) < 64;
      // Twice inverted is the mask itself, and `~(~0UL << n)` is meant to have no high half.
      return {.member = operand.member,
              .may_fit = operand.may_fit,
              .is_argument = operand.is_argument,
              .short_shift = operand.short_shift,
              .short_complement = is_short && !operand.short_complement ? &operation : nullptr};
    }
    default:
      return value(operation.getSubExpr(), state);
  }
}

Flow FlowEvaluator::arithmetic(const BinaryOperator& operation, BinaryOperatorKind kind,
                               QualType type, const Flow& left, const Flow& right) const {
  if (type->isPointerType()) return operation.getLHS()->getType()->isPointerType() ? left : right;
  const unsigned bits = std::min(scalar_bits(context_, type), 64U);
  if (bits == 0 || operation.getLHS()->getType()->isPointerType()) return unknown(type);
  const std::uint64_t all = llvm::maxUIntN(bits);

  // The count of a shift and a divisor give the result none of their bits.
  const bool is_left_only = kind == BO_Shl || kind == BO_Shr || kind == BO_Div || kind == BO_Rem;
  Flow flow = is_left_only ? left : join(left, right);
  flow.is_constant = false;
  flow.largest = all;
  // Only these keep a complement's high ones, and so what it is meant for.
  if (kind != BO_Or && kind != BO_Shl &&
      (kind != BO_And || bits == 64 || !left.short_complement || !right.short_complement)) {
    flow.short_complement = nullptr;
  }
  if (kind != BO_Add && kind != BO_Or && kind != BO_And && (kind != BO_Sub || right.was_pointer)) {
    flow.was_pointer = false;
    flow.signed_pointer = nullptr;
  }
  switch (kind) {
    case BO_Add:
      flow.largest = llvm::SaturatingAdd(left.largest, right.largest);
      break;
    case BO_Mul:
      flow.largest = llvm::SaturatingMultiply(left.largest, right.largest);
      // A power of two that is multiplied is a size, and no mask.
      flow.short_shift = nullptr;
      break;
    case BO_Sub:
      if (right.is_constant && left.largest >= right.largest && left.largest < all / 2) {
        flow.largest = left.largest - right.largest;
      }
      if (left.is_constant && left.largest < all / 2) flow.largest = left.largest;
      // One place less another is a distance within a mapping or a ring.
      if (!right.is_constant && flow.member && flow.member->is_position) flow.member = nullptr;
      // A count less an earlier reading is a count, and as wide.
      flow.may_fit |= !right.is_constant && (!left.member || right.largest <= Flow::largest_32);
      break;
    case BO_And: {
      flow.largest = std::min(left.largest, right.largest);
      const auto is_open_mask = [&](const Flow& mask, const Expr* written) {
        const auto* inverted = dyn_cast<UnaryOperator>(written->IgnoreParenCasts());
        return !mask.is_constant && (!inverted || inverted->getOpcode() != UO_Not);
      };
      flow.may_fit |=
          is_open_mask(left, operation.getLHS()) && is_open_mask(right, operation.getRHS());
      if (flow.largest <= all / 2) flow.signed_pointer = nullptr;
      // Masked within its own width, a short value has met no high half. GENMASK() joins two masks.
      if (bits < 64 && !(left.short_shift && right.short_shift) &&
          !always_overflows(flow.short_shift, context_)) {
        flow.short_shift = nullptr;
      }
      break;
    }
    case BO_Or:
    case BO_Xor:
      flow.largest = all_bits_up_to(left.largest | right.largest);
      break;
    case BO_Div:
      flow.largest =
          right.is_constant && right.largest ? left.largest / right.largest : left.largest;
      // Seconds from nanoseconds need 32 bits only after 136 years.
      if (right.is_constant && right.largest >= nanoseconds_a_second) flow.member = nullptr;
      flow.may_fit |= !right.is_constant && !is_product_of_variables(*operation.getLHS(), context_);
      break;
    case BO_Rem:
      flow.largest = std::min(left.largest, right.largest - 1);
      flow.may_fit |= !right.is_constant;
      break;
    case BO_Shr:
      flow.largest =
          right.is_constant && right.largest < 64 ? left.largest >> right.largest : left.largest;
      flow.may_fit |= !right.is_constant;
      if (bits < 64 && left.is_constant && left.largest == all && right.largest >= bits) {
        flow.short_shift = &operation;
      }
      break;
    case BO_Shl: {
      const bool overflows = right.largest >= bits || left.largest > all >> right.largest;
      if (!overflows) flow.largest = left.largest << right.largest;
      // A variable that is shifted a little is arithmetic, and no mask.
      const bool loses_bit = right.largest >= bits - type->isSignedIntegerType() &&
                             (left.is_constant || right.is_constant);
      const bool loses_constant =
          overflows && left.is_constant && right.is_constant && !left.short_complement;
      const bool is_size = left.is_constant && !right.is_constant &&
                           left.largest >= smallest_block && llvm::isPowerOf2_64(left.largest);
      if (bits < 64 && !is_size && (loses_bit || loses_constant)) flow.short_shift = &operation;
      break;
    }
    default:
      break;
  }
  flow.largest = std::min(flow.largest, all);
  return settled(flow);
}

Flow FlowEvaluator::computed(const CompoundAssignOperator& assignment, const FlowState& state) {
  const Flow left = converted(value(assignment.getLHS(), state), assignment.getLHS()->getType(),
                              assignment.getComputationLHSType());
  const QualType type = assignment.getComputationResultType();
  return arithmetic(assignment, BinaryOperator::getOpForCompoundAssignment(assignment.getOpcode()),
                    type, type->isPointerType() ? value(assignment.getLHS(), state) : left,
                    value(assignment.getRHS(), state));
}

Flow FlowEvaluator::call(const CallExpr& call, const FlowState& state) {
  const QualType type = call.getType();
  const FunctionDecl* callee = call.getDirectCallee();
  if (!callee) return unknown(type);
  if (const std::string name = library_function_name(callee); !name.empty()) {
    return library_call(call, name, state);
  }
  Flow flow = summarized(*callee, type);
  // What `bit(n)` may do to another caller, it does not do to `bit(3)`.
  if (flow.short_shift && !always_overflows(flow.short_shift, context_) && call.getNumArgs() > 0 &&
      llvm::all_of(call.arguments(),
                   [&](const Expr* it) { return value(it, state).largest < 32; })) {
    flow.short_shift = nullptr;
  }
  return flow;
}

Flow FlowEvaluator::library_call(const CallExpr& call, StringRef name, const FlowState& state) {
  const QualType type = call.getType();
  const Expr* object = object_of(call);
  if (!object && call.getNumArgs() > 0) object = call.getArg(0);
  if (!object) return unknown(type);
  if (llvm::is_contained({"operator[]", "operator*", "at", "front", "back", "get"}, name)) {
    return pointee(value(object, state), type);
  }
  if (llvm::is_contained({"data", "begin", "end", "cbegin", "cend", "rbegin", "rend", "subspan",
                          "first", "last", "operator+"},
                         name)) {
    return join(value(object, state), unknown(type));
  }
  if (name == "bit_cast" && object->getType()->isPointerType() && type->isIntegerType()) {
    const bool is_short = type->isSignedIntegerType() && scalar_bits(context_, type) < 64;
    return {.was_pointer = true, .signed_pointer = is_short ? &call : nullptr};
  }

  // Byte swaps, min, max and the like give one of their arguments back.
  const bool is_minimum = name == "min";
  if (!is_minimum && !name.contains("swa") && !name.ends_with("identity") &&
      !llvm::is_contained({"max", "move", "forward", "llabs", "__builtin_expect"}, name)) {
    return unknown(type);
  }
  std::optional<Flow> result;
  for (const Expr* argument : call.arguments()) {
    if (scalar_bits(context_, argument->getType()) != scalar_bits(context_, type)) continue;
    const Flow flow = value(argument, state);
    const std::uint64_t least = result ? std::min(result->largest, flow.largest) : flow.largest;
    result = result ? join(*result, flow) : flow;
    result->largest = is_minimum ? least : unknown(type).largest;
    result->is_constant = false;
  }
  return result.value_or(unknown(type));
}

void FlowEvaluator::bound(const Expr* expression, const Flow& limit, bool is_strict,
                          FlowState& state) {
  expression = without_widening(expression, context_);
  if (const auto* sum = dyn_cast<BinaryOperator>(expression); sum && sum->getOpcode() == BO_Add) {
    bound(sum->getLHS(), limit, is_strict, state);
    bound(sum->getRHS(), limit, is_strict, state);
    return;
  }
  const Place place = isa<CastExpr>(expression) ? Place() : place_of(expression);
  if (place.empty() || !expression->getType()->isIntegralOrEnumerationType()) return;
  Flow flow = value(place, state);
  if (flow.is_constant) return;
  flow.largest = std::min(flow.largest, limit.largest - (is_strict && limit.largest > 0));
  // A size that was held against another may well fit. An address between two others need not.
  flow.may_fit |= !limit.is_constant && !limit.member && flow.member && !flow.member->role;
  state.set(place, settled(flow));
}

void FlowEvaluator::assume(const Expr* condition, bool holds, FlowState& state) {
  condition = condition->IgnoreParenImpCasts();
  if (const auto* hint = dyn_cast<CallExpr>(condition);
      hint && hint->getBuiltinCallee() == Builtin::BI__builtin_expect) {
    return assume(hint->getArg(0), holds, state);
  }
  if (const auto* it = dyn_cast<UnaryOperator>(condition); it && it->getOpcode() == UO_LNot) {
    return assume(it->getSubExpr(), !holds, state);
  }
  const auto* test = dyn_cast<BinaryOperator>(condition);
  if (!test && !holds) bound(condition, {.largest = 0, .is_constant = true}, false, state);
  if (!test || test->getOpcode() == BO_Cmp) return;
  const Expr* left = test->getLHS();
  const Expr* right = test->getRHS();
  if (test->getOpcode() == (holds ? BO_LAnd : BO_LOr)) {
    assume(left, holds, state);
    return assume(right, holds, state);
  }
  if (test->isLogicalOp() || !left->getType()->isIntegralOrEnumerationType()) return;
  const Flow left_flow = value(left, state);
  const Flow right_flow = value(right, state);
  if (!test->isComparisonOp()) {
    // Nothing is left after `x >> 32`, or after `x & HIGH_BITS`.
    if (holds || !right_flow.is_constant) return;
    const std::uint64_t number = right_flow.largest;
    if (test->getOpcode() == BO_Shr && number > 0 && number < 64) {
      bound(left, {.largest = llvm::maxUIntN(number), .is_constant = true}, false, state);
    } else if (test->getOpcode() == BO_And) {
      bound(left, {.largest = ~number, .is_constant = true}, false, state);
    }
    return;
  }
  const BinaryOperatorKind relation =
      holds ? test->getOpcode() : BinaryOperator::negateComparisonOp(test->getOpcode());
  if (relation == BO_EQ && right_flow.is_constant && right_flow.largest == 0) {
    assume(left, false, state);
  }
  if (relation == BO_LT || relation == BO_LE || relation == BO_EQ) {
    bound(left, right_flow, relation == BO_LT, state);
  }
  if (relation == BO_GT || relation == BO_GE || relation == BO_EQ) {
    bound(right, left_flow, relation == BO_GT, state);
  }
}

}  // namespace abiparity
