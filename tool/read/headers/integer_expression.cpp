#include "read/headers/integer_expression.hpp"

#include <clang/Basic/OperatorPrecedence.h>
#include <llvm/Support/SaveAndRestore.h>

namespace abiparity {
namespace {

namespace tok = clang::tok;

constexpr std::size_t int_rank = 4;
constexpr unsigned deepest_operand = 64;

}  // namespace

Value IntegerExpression::IntegerType::wrap(Value value) const {
  const Value low = value & ((Value{1} << bits) - 1);
  return is_signed && low >> (bits - 1) != 0 ? low - (Value{1} << bits) : low;
}

IntegerExpression::IntegerExpression(clang::Sema& sema) : sema_(sema) {
  const clang::ASTContext& context = sema.getASTContext();
  const std::array<clang::QualType, 10> known{
      context.SignedCharTy, context.UnsignedCharTy,    context.ShortTy, context.UnsignedShortTy,
      context.IntTy,        context.UnsignedIntTy,     context.LongTy,  context.UnsignedLongTy,
      context.LongLongTy,   context.UnsignedLongLongTy};
  for (const auto& [rank, type] : llvm::enumerate(known))
    types_[rank] = {type, context.getIntWidth(type), rank % 2 == 0};
}

std::optional<IntegerExpression::Integer> IntegerExpression::evaluate(Tokens tokens,
                                                                      Measure measure) {
  // Microsoft's compiler gives some literals other types.
  if (sema_.getLangOpts().MSVCCompat) return std::nullopt;
  rest_ = tokens;
  measure_ = measure;
  const Result result = binary(clang::prec::InclusiveOr);
  if (!result || !rest_.empty()) return std::nullopt;
  return Integer{result->value, types_[result->rank].type};
}

bool IntegerExpression::take(tok::TokenKind kind) {
  if (rest_.empty() || rest_.front().isNot(kind)) return false;
  rest_ = rest_.drop_front();
  return true;
}

IntegerExpression::Result IntegerExpression::binary(unsigned least_precedence) {
  Result left = unary();
  while (left && !rest_.empty()) {
    const tok::TokenKind operation = rest_.front().getKind();
    const unsigned precedence = clang::getBinOpPrecedence(operation, true, true);
    if (precedence < least_precedence) break;
    take(operation);
    const Result right = binary(precedence + 1);
    left = right ? apply(operation, *left, *right) : std::nullopt;
  }
  return left;
}

IntegerExpression::Result IntegerExpression::unary() {
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  if (rest_.empty() || depth_ > deepest_operand || rest_.front().needsCleaning())
    return std::nullopt;
  const clang::Token& token = rest_.front();
  if (token.is(tok::kw_sizeof)) return size();
  rest_ = rest_.drop_front();
  if (token.is(tok::l_paren)) return after_parenthesis();
  if (token.isLiteral() && token.getLiteralData()) {
    const llvm::StringRef spelling(token.getLiteralData(), token.getLength());
    if (token.is(tok::numeric_constant)) return number(spelling);
    const bool is_letter = token.is(tok::char_constant) && spelling.size() == 3 &&
                           llvm::isPrint(spelling[1]) && !sema_.getLangOpts().CPlusPlus;
    return is_letter ? in_type(static_cast<unsigned char>(spelling[1]), int_rank) : std::nullopt;
  }
  if (token.isOneOf(tok::plus, tok::minus, tok::tilde)) {
    const Result operand = unary();
    if (!operand) return std::nullopt;
    const Value value = operand->value;
    return in_type(token.is(tok::plus) ? value : -value - Value{token.is(tok::tilde) ? 1 : 0},
                   std::max(operand->rank, int_rank));
  }
  const auto* enumerator =
      llvm::dyn_cast_if_present<clang::EnumConstantDecl>(declaration_of(token));
  if (!enumerator || rank_of(enumerator->getType()) != int_rank) return std::nullopt;
  return in_type(enumerator->getInitVal().getExtValue(), int_rank);
}

IntegerExpression::Result IntegerExpression::after_parenthesis() {
  const bool is_one_word = rest_.size() > 1 && rest_[1].is(tok::r_paren);
  const auto* alias = llvm::dyn_cast_if_present<clang::TypedefNameDecl>(
      is_one_word ? declaration_of(rest_.front()) : nullptr);
  if (!alias) {
    const Result inner = binary(clang::prec::InclusiveOr);
    return take(tok::r_paren) ? inner : std::nullopt;
  }
  rest_ = rest_.drop_front(2);
  const std::optional<Rank> rank = rank_of(alias->getUnderlyingType());
  const Result operand = rank ? unary() : std::nullopt;
  if (!rank || !operand) return std::nullopt;
  return Operand{types_[*rank].wrap(operand->value), *rank};
}

IntegerExpression::Result IntegerExpression::size() {
  std::size_t length = 1;
  int depth = 0;
  for (const clang::Token& token : rest_.drop_front()) {
    depth += int{token.is(tok::l_paren)} - int{token.is(tok::r_paren)};
    ++length;
    if (depth <= 0) break;
  }
  const std::optional<Rank> rank = rank_of(sema_.getASTContext().getSizeType());
  if (length < 4 || depth != 0 || !rank) return std::nullopt;
  const std::optional<Value> bytes = measure_(rest_.take_front(length));
  rest_ = rest_.drop_front(length);
  return bytes ? in_type(*bytes, *rank) : std::nullopt;
}

IntegerExpression::Result IntegerExpression::number(llvm::StringRef spelling) const {
  const auto take_u = [&] { return spelling.consume_back("u") || spelling.consume_back("U"); };
  bool is_unsigned = take_u();
  Rank rank = int_rank;
  if (spelling.consume_back("ll") || spelling.consume_back("LL")) {
    rank += 4;
  } else if (spelling.consume_back("l") || spelling.consume_back("L")) {
    rank += 2;
  }
  is_unsigned = is_unsigned || take_u();
  const bool is_decimal = !spelling.starts_with("0");
  const unsigned radix = spelling.consume_front_insensitive("0x") ? 16 : is_decimal ? 10 : 8;
  std::uint64_t digits = 0;
  if (spelling.getAsInteger(radix, digits)) return std::nullopt;
  for (const Value value = digits; rank < types_.size(); ++rank) {
    if (is_unsigned && types_[rank].is_signed) continue;
    if (types_[rank].wrap(value) == value) return Operand{value, rank};
    // The type of a larger one depends on the standard.
    if (is_decimal && !is_unsigned) break;
  }
  return std::nullopt;
}

IntegerExpression::Result IntegerExpression::apply(tok::TokenKind operation, Operand left,
                                                   Operand right) const {
  if (operation == tok::lessless || operation == tok::greatergreater) {
    const Rank rank = std::max(left.rank, int_rank);
    if (left.value < 0 || right.value < 0 || right.value >= types_[rank].bits) return std::nullopt;
    const auto count = static_cast<unsigned>(right.value);
    return in_type(operation == tok::lessless ? left.value << count : left.value >> count, rank);
  }
  const Rank rank = common(left.rank, right.rank);
  const Value a = types_[rank].wrap(left.value);
  const Value b = types_[rank].wrap(right.value);
  switch (operation) {
    case tok::plus:
      return in_type(a + b, rank);
    case tok::minus:
      return in_type(a - b, rank);
    case tok::star: {
      Value product = 0;
      return __builtin_mul_overflow(a, b, &product) ? std::nullopt : in_type(product, rank);
    }
    case tok::slash:
    case tok::percent:
      if (b <= 0) return std::nullopt;
      return in_type(operation == tok::slash ? a / b : a % b, rank);
    case tok::amp:
      return in_type(a & b, rank);
    case tok::pipe:
      return in_type(a | b, rank);
    case tok::caret:
      return in_type(a ^ b, rank);
    default:
      return std::nullopt;
  }
}

IntegerExpression::Result IntegerExpression::in_type(Value value, Rank rank) const {
  const Value wrapped = types_[rank].wrap(value);
  if (types_[rank].is_signed && wrapped != value) return std::nullopt;
  return Operand{wrapped, rank};
}

/// A signed type that is no wider than an unsigned one of lower rank becomes unsigned itself.
IntegerExpression::Rank IntegerExpression::common(Rank left, Rank right) const {
  const Rank low = std::max(std::min(left, right), int_rank);
  const Rank high = std::max({left, right, int_rank});
  const bool turns_unsigned =
      types_[high].is_signed && !types_[low].is_signed && types_[high].bits == types_[low].bits;
  return turns_unsigned ? high + 1 : high;
}

std::optional<IntegerExpression::Rank> IntegerExpression::rank_of(clang::QualType type) const {
  const clang::QualType plain = type.getCanonicalType().getUnqualifiedType();
  for (const auto& [rank, known] : llvm::enumerate(types_)) {
    if (known.type == plain) return rank;
  }
  return std::nullopt;
}

/// Only in C, where a name has no scope to be looked up in and an enumerator is an int.
const clang::NamedDecl* IntegerExpression::declaration_of(const clang::Token& token) const {
  if (token.isNot(tok::identifier) || sema_.getLangOpts().CPlusPlus) return nullptr;
  const clang::NamedDecl* found = sema_.LookupSingleName(sema_.TUScope, token.getIdentifierInfo(),
                                                         {}, clang::Sema::LookupOrdinaryName);
  return found && !found->hasAttrs() && !found->isInvalidDecl() ? found : nullptr;
}

}  // namespace abiparity
