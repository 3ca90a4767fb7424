#include "read/headers/constant_reader.hpp"

#include <clang/Sema/EnterExpressionEvaluationContext.h>
#include <llvm/ADT/StringExtras.h>

#include "model/padding.hpp"

namespace abiparity {
namespace {

namespace tok = clang::tok;
using clang::Expr;
using clang::QualType;
using llvm::dyn_cast;

/// Keeps from the parser what could declare something, or leave it inside a bracket.
bool could_be_expression(llvm::ArrayRef<clang::Token> tokens) {
  int depth = 0;
  for (const clang::Token& token : tokens) {
    if (token.isAnnotation() || token.isOneOf(tok::l_brace, tok::r_brace, tok::semi)) return false;
    if (token.isOneOf(tok::l_paren, tok::l_square)) ++depth;
    if (token.isOneOf(tok::r_paren, tok::r_square) && --depth < 0) return false;
  }
  return depth == 0 && !tokens.empty();
}

bool needs_no_expansion(llvm::ArrayRef<clang::Token> body) {
  constexpr std::size_t longest = 64;
  return body.size() <= longest && llvm::none_of(body, [](const clang::Token& token) {
           return token.getIdentifierInfo() || token.is(tok::hashhash);
         });
}

/// DRM_IOWR, _IOC, MY_IOR_BAD.
bool is_named_like_ioctl_macro(llvm::StringRef name) {
  return name.contains("IO") && llvm::any_of(words_in_name(name), [&](llvm::StringRef word) {
           const bool ends_name = name.rtrim('_').ends_with_insensitive(word);
           return llvm::is_contained({"ior", "iow", "iowr", "iorw", "ioctl"}, word) ||
                  (ends_name && (word == "io" || word == "ioc"));
         });
}

bool starts_a_type(const clang::Token& token) {
  return token.isOneOf(tok::kw_struct, tok::kw_union, tok::kw_enum, tok::kw_unsigned,
                       tok::kw_signed, tok::kw_int, tok::kw_long, tok::kw_short, tok::kw_char,
                       tok::kw_void, tok::kw_const);
}

Value value_of(const llvm::APSInt& number) {
  const llvm::APSInt word = number.extOrTrunc(64);
  return word.isSigned() ? Value{word.getSExtValue()} : Value{word.getZExtValue()};
}

}  // namespace

ConstantReader::ConstantReader(clang::Parser& parser, ParseLog& log, RecordReader& records)
    : parser_(parser),
      sema_(parser.getActions()),
      preprocessor_(parser.getPreprocessor()),
      context_(sema_.getASTContext()),
      log_(log),
      records_(records),
      integers_(sema_) {
  sample_.setKind(tok::numeric_constant);
  preprocessor_.CreateString("1", sample_);
}

std::optional<Constant> ConstantReader::read_macro(clang::IdentifierInfo& name,
                                                   const clang::MacroInfo& macro) {
  const llvm::ArrayRef<clang::Token> body = macro.tokens();
  if (body.empty()) return std::nullopt;
  if (llvm::SmallPtrSet<const clang::MacroInfo*, 8> seen;
      macro.isFunctionLike() &&
      (name.getName().starts_with("_IO") || macro.isVariadic() || !may_make_ioctl(macro, seen))) {
    return std::nullopt;
  }
  // `#define X X` only tells #ifdef of an enumerator.
  if (body.size() == 1 && body[0].getIdentifierInfo() == &name) return std::nullopt;

  Constant constant;
  const clang::DiagnosticErrorTrap trap(preprocessor_.getDiagnostics());
  const bool is_number = body.size() == 1 && body[0].is(tok::numeric_constant);
  if (macro.isObjectLike() && needs_no_expansion(body)) {
    if (!could_be_expression(body)) return std::nullopt;
    tokens_.assign(body.begin(), body.end());
  } else {
    const ParseLog::Expansion expansion = expand(name, macro);
    if (expansion.depends_on_place || !could_be_expression(tokens_)) return std::nullopt;
    constant.is_ioctl = expansion.is_ioctl;
    if (macro.isFunctionLike()) {
      // One that is given a type only makes ioctls, and is none itself.
      for (std::size_t i = 2; i < tokens_.size(); ++i) {
        const bool is_sample = tokens_[i].is(tok::numeric_constant) &&
                               tokens_[i].getLiteralData() == sample_.getLiteralData();
        if (is_sample && tokens_[i - 2].is(tok::kw_sizeof)) return std::nullopt;
        if (is_sample && starts_a_type(tokens_[i - 1])) return std::nullopt;
      }
    }
  }
  if (!evaluate(tokens_, constant) || trap.hasErrorOccurred()) {
    const bool is_ioctl = constant.is_ioctl || calls_unknown_ioctl_macro(name.getName());
    if (!is_ioctl && !may_be_integer(name.getName())) return std::nullopt;
    constant = {.validity = Validity::Unresolved, .is_ioctl = is_ioctl, .missing = first_missing()};
  }
  if (macro.isFunctionLike()) {
    if (!constant.is_ioctl) return std::nullopt;
    constant.arguments =
        "(" + llvm::join(std::vector<llvm::StringRef>(macro.getNumParams(), "1"), ", ") + ")";
  }
  constant.name = name.getName();
  constant.definition = is_number
                            ? preprocessor_.getSpelling(body[0])
                            : text_of({body.front().getLocation(), body.back().getLocation()});
  constant.location = log_.locate(macro.getDefinitionLoc());
  return constant;
}

/// Without expanding it: most function-like macros are of no interest, and some are huge.
bool ConstantReader::may_make_ioctl(const clang::MacroInfo& macro,
                                    llvm::SmallPtrSetImpl<const clang::MacroInfo*>& seen) const {
  return seen.insert(&macro).second && llvm::any_of(macro.tokens(), [&](const clang::Token& token) {
           const clang::IdentifierInfo* name = token.getIdentifierInfo();
           if (!name) return false;
           const clang::MacroInfo* inner = preprocessor_.getMacroInfo(name);
           return is_named_like_ioctl_macro(name->getName()) ||
                  (inner && may_make_ioctl(*inner, seen));
         });
}

bool ConstantReader::is_unknown(const clang::Token& token) const {
  if (token.isNot(tok::identifier)) return false;
  const clang::MacroInfo* macro = preprocessor_.getMacroInfo(token.getIdentifierInfo());
  if (macro && macro->isFunctionLike()) return false;
  const clang::NamedDecl* found = sema_.LookupSingleName(sema_.TUScope, token.getIdentifierInfo(),
                                                         {}, clang::Sema::LookupOrdinaryName);
  // In C, calling an unknown name declares it.
  const auto* function = llvm::dyn_cast_if_present<clang::FunctionDecl>(found);
  return !found || (function && function->isImplicit());
}

std::string ConstantReader::first_missing() const {
  for (const auto& [index, token] : llvm::enumerate(tokens_)) {
    if (token.isNot(tok::identifier)) continue;
    const clang::Token& previous = tokens_[index > 0 ? index - 1 : 0];
    clang::IdentifierInfo* name = token.getIdentifierInfo();
    if (previous.isOneOf(tok::kw_struct, tok::kw_union, tok::kw_enum)) {
      const auto* tag = llvm::dyn_cast_if_present<clang::TagDecl>(
          sema_.LookupSingleName(sema_.TUScope, name, {}, clang::Sema::LookupTagName));
      const bool is_pointer = index + 1 < tokens_.size() && tokens_[index + 1].is(tok::star);
      if ((!tag || !tag->getDefinition()) && !is_pointer)
        return text("{0} {1}", previous.getIdentifierInfo()->getName(), name->getName());
    } else if (!previous.isOneOf(tok::period, tok::arrow) && is_unknown(token)) {
      return name->getName().str();
    }
  }
  return "";
}

/// Whether the expansion calls something undefined that is named like a maker of ioctls, or is
/// given a type as those are.
bool ConstantReader::calls_unknown_ioctl_macro(llvm::StringRef name) const {
  const auto is_type = [&](const clang::Token& token) {
    return starts_a_type(token) ||
           (token.is(tok::identifier) &&
            sema_.getTypeName(*token.getIdentifierInfo(), {}, sema_.TUScope));
  };
  for (llvm::ArrayRef rest = tokens_; rest.size() > 2; rest = rest.drop_front()) {
    if (rest[1].isNot(tok::l_paren) || !is_unknown(rest[0])) continue;
    if (name.contains("IOC") || is_named_like_ioctl_macro(rest[0].getIdentifierInfo()->getName()))
      return true;
    const auto* comma =
        llvm::find_if(llvm::reverse(rest), [](const auto& it) { return it.is(tok::comma); }).base();
    if (comma != rest.begin() && comma != rest.end() && is_type(*comma)) return true;
  }
  return false;
}

/// Whether the expansion, which has no value, would have one if what it lacks were defined.
bool ConstantReader::may_be_integer(llvm::StringRef name) const {
  // A name in lower case for another is an alias of a member, a function or a type.
  if (tokens_.empty() ||
      (name != name.upper() && llvm::none_of(tokens_, [](const clang::Token& token) {
         return token.isOneOf(tok::numeric_constant, tok::kw_sizeof);
       }))) {
    return false;
  }
  // So is one that stands alone, whatever the macro's own name.
  if (tokens_.size() == 1 && tokens_[0].is(tok::identifier) &&
      llvm::none_of(tokens_[0].getIdentifierInfo()->getName(), llvm::isUpper)) {
    return false;
  }
  bool lacks_something = false;
  int depth = 0;
  const clang::Token* previous = nullptr;
  for (const clang::Token& token : tokens_) {
    if (tok::isStringLiteral(token.getKind()) || token.isOneOf(tok::equal, tok::kw___attribute))
      return false;
    // Such a macro is for #if alone.
    if (token.is(tok::identifier) && token.getIdentifierInfo()->isStr("defined")) return false;
    const bool is_outside =
        depth == 0 &&
        (starts_a_type(token) || token.isOneOf(tok::period, tok::arrow, tok::comma, tok::l_square));
    if (is_outside ||
        (depth == 0 && previous && previous->is(tok::identifier) && token.is(tok::identifier)))
      return false;
    depth += int{token.is(tok::l_paren)} - int{token.is(tok::r_paren)};
    const bool is_member = previous && previous->isOneOf(tok::period, tok::arrow);
    lacks_something |= token.is(tok::kw_sizeof) || (!is_member && is_unknown(token));
    previous = &token;
  }
  return lacks_something;
}

ParseLog::Expansion ConstantReader::expand(clang::IdentifierInfo& name,
                                           const clang::MacroInfo& macro) {
  clang::Token use{};
  use.setKind(tok::identifier);
  use.setIdentifierInfo(&name);
  use.setLocation(macro.getDefinitionLoc());
  use.setLength(name.getLength());
  llvm::SmallVector<clang::Token, 8> call{use};
  if (macro.isFunctionLike()) {
    const auto add = [&](tok::TokenKind kind) {
      call.emplace_back().startToken();
      call.back().setKind(kind);
      call.back().setLocation(use.getLocation());
    };
    add(tok::l_paren);
    for (unsigned i = 0; i < macro.getNumParams(); ++i) {
      if (i > 0) add(tok::comma);
      call.push_back(sample_);
    }
    add(tok::r_paren);
  }
  tokens_.clear();
  return log_.watch_expansion(name.getName(), [&] {
    preprocessor_.EnterTokenStream(call, /*DisableMacroExpansion=*/false, /*IsReinject=*/false);
    clang::Token token{};
    for (preprocessor_.Lex(token); token.isNot(tok::eof); preprocessor_.Lex(token)) {
      tokens_.push_back(token);
    }
  });
}

bool ConstantReader::evaluate(llvm::ArrayRef<clang::Token> tokens, Constant& constant) {
  Constant sizes;
  const auto size_of = [&](llvm::ArrayRef<clang::Token> operand) -> std::optional<Value> {
    const Expr* expression = parse(operand);
    if (!expression || !evaluate(*expression, sizes)) return std::nullopt;
    return sizes.value;
  };
  if (const auto integer = integers_.evaluate(tokens, size_of)) {
    constant.value = integer->value;
    constant.measures = std::move(sizes.measures);
    set_type(integer->type, constant);
    return true;
  }
  const Expr* expression = parse(tokens);
  return expression && evaluate(*expression, constant);
}

const Expr* ConstantReader::parse(llvm::ArrayRef<clang::Token> tokens) {
  preprocessor_.EnterTokenStream(tokens, /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
  log_.expect_end();
  parser_.ConsumeAnyToken();
  const clang::EnterExpressionEvaluationContext evaluation(
      sema_, clang::Sema::ExpressionEvaluationContext::ConstantEvaluated);
  const Expr* expression = parser_.ParseConstantExpressionInExprEvalContext().get();
  for (; parser_.getCurToken().isNot(tok::eof); parser_.ConsumeAnyToken()) expression = nullptr;
  return expression;
}

bool ConstantReader::evaluate(const Expr& expression, Constant& constant) {
  if (expression.isValueDependent() || expression.containsErrors()) return false;
  if (!expression.getType()->isIntegralOrEnumerationType()) return false;
  inspect(expression, constant);
  if (constant.validity == Validity::Valid) {
    Expr::EvalResult result;
    if (!expression.EvaluateAsInt(result, context_, Expr::SE_AllowUndefinedBehavior)) return false;
    constant.value = value_of(result.Val.getInt());
  }
  set_type(expression.getType(), constant);
  return true;
}

void ConstantReader::set_type(QualType type, Constant& constant) {
  constant.type = records_.spelling_of(type.getCanonicalType().getUnqualifiedType());
  constant.bits = context_.getTypeSize(type);
}

/// Finds what the value measures, and shifts past the width, in the branches that count.
void ConstantReader::inspect(const clang::Stmt& node, Constant& constant) {
  if (const auto* trait = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(&node)) {
    measure(trait->getTypeOfArgument(), constant);
    return;
  }
  if (const auto* offset = dyn_cast<clang::OffsetOfExpr>(&node)) {
    measure(offset->getTypeSourceInfo()->getType(), constant);
  } else if (const auto* access = dyn_cast<clang::MemberExpr>(&node); access && access->isArrow()) {
    measure(access->getBase()->getType()->getPointeeType(), constant);
  } else if (const auto* choice = dyn_cast<clang::ConditionalOperator>(&node)) {
    if (bool holds = false; choice->getCond()->EvaluateAsBooleanCondition(holds, context_)) {
      inspect(*choice->getCond(), constant);
      inspect(holds ? *choice->getTrueExpr() : *choice->getFalseExpr(), constant);
      return;
    }
  } else if (const auto* shift = dyn_cast<clang::BinaryOperator>(&node);
             shift && shift->isShiftOp() && shift->getType()->isIntegerType()) {
    if (Expr::EvalResult count; shift->getRHS()->EvaluateAsInt(count, context_) &&
                                count.Val.getInt().uge(context_.getIntWidth(shift->getType()))) {
      constant.validity = Validity::Overflows;
    }
  }
  for (const clang::Stmt* child : node.children()) {
    if (child) inspect(*child, constant);
  }
}

void ConstantReader::measure(QualType type, Constant& constant) {
  if (type.isNull() || type->isIncompleteType() || type->isFunctionType()) return;
  const Type& measured = records_.type_of(type);
  const auto is_same = [&](const Type& known) { return known.spelling == measured.spelling; };
  if (llvm::none_of(constant.measures, is_same)) constant.measures.push_back(measured);
}

void ConstantReader::describe_initializer(const Expr& initializer, Constant& constant) {
  inspect(initializer, constant);
  if (constant.validity != Validity::Valid) constant.value = 0;
  constant.definition = text_of(initializer.getSourceRange());
  const clang::SourceLocation start = initializer.getBeginLoc();
  constant.is_ioctl = start.isMacroID() && preprocessor_.getImmediateMacroName(start) == "_IOC";
}

std::optional<Constant> ConstantReader::read_variable(const clang::VarDecl& variable) {
  const Expr* initializer = variable.getInit();
  if (!initializer || initializer->isValueDependent() || variable.isTemplated() ||
      !variable.getType().isConstQualified() ||
      !variable.getType()->isIntegralOrEnumerationType()) {
    return std::nullopt;
  }
  Constant constant{.name = records_.qualified_name(variable),
                    .location = log_.locate(variable.getLocation())};
  if (!evaluate(*initializer, constant)) return std::nullopt;
  describe_initializer(*initializer, constant);
  return constant;
}

void ConstantReader::read_enumerators(const clang::EnumDecl& enumeration,
                                      const std::string& enum_name,
                                      std::vector<Constant>& constants) {
  const clang::EnumConstantDecl* previous = nullptr;
  for (const clang::EnumConstantDecl* enumerator : enumeration.enumerators()) {
    Constant constant{.name = records_.qualified_name(*enumerator),
                      .value = value_of(enumerator->getInitVal()),
                      .is_enumerator = true,
                      .enumeration = enum_name,
                      .location = log_.locate(enumerator->getLocation())};
    set_type(enumerator->getType(), constant);
    if (const Expr* initializer = enumerator->getInitExpr()) {
      describe_initializer(*initializer, constant);
    } else {
      constant.definition = previous ? previous->getName().str() + " + 1" : "0";
    }
    constants.push_back(std::move(constant));
    previous = enumerator;
  }
}

/// On one line, whatever the file's line ends and indentation.
std::string ConstantReader::text_of(clang::SourceRange range) const {
  const clang::SourceManager& manager = preprocessor_.getSourceManager();
  const llvm::StringRef source = clang::Lexer::getSourceText(manager.getExpansionRange(range),
                                                             manager, context_.getLangOpts());
  llvm::SmallVector<llvm::StringRef, 8> words;
  llvm::SplitString(source, words);
  for (llvm::StringRef& word : words) word.consume_back("\\");
  llvm::erase(words, "");
  return llvm::join(words, " ");
}

}  // namespace abiparity
