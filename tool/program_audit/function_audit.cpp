#include "program_audit/function_audit.hpp"

#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

namespace abiparity {
namespace {

using namespace clang;

/// A longer expression is cut, since the report quotes its line anyway.
constexpr std::size_t longest_quote = 80;

const FieldDecl* field_initialized_by(const InitListExpr& list, const Stmt* value) {
  const RecordDecl* record = list.getType()->getAsRecordDecl();
  if (!record || record->isUnion()) return record ? list.getInitializedFieldInUnion() : nullptr;
  const auto* cxx = dyn_cast<CXXRecordDecl>(record);
  unsigned index = cxx ? cxx->getNumBases() : 0;
  for (const FieldDecl* field : record->fields()) {
    if (field->isUnnamedBitField()) continue;
    if (index < list.getNumInits() && list.getInit(index) == value) return field;
    ++index;
  }
  return nullptr;
}

/// A lambda has no name that would outlast an edit, so it goes by the function around it.
std::string name_of(const ValueDecl& owner) {
  const NamedDecl* named = &owner;
  while (const auto* method = dyn_cast<CXXMethodDecl>(named)) {
    const auto* outer = dyn_cast<FunctionDecl>(method->getParent()->getDeclContext());
    if (!method->getParent()->isLambda()) break;
    if (!outer) return "(lambda)";
    named = outer;
  }
  PrintingPolicy policy(owner.getLangOpts());
  policy.SuppressUnwrittenScope = true;
  std::string name;
  llvm::raw_string_ostream out(name);
  named->printQualifiedName(out, policy);
  return name;
}

}  // namespace

FunctionAudit::FunctionAudit(ASTContext& context, FlowEvaluator& evaluator, SharedMembers& shared,
                             FileNamer file_named, const ValueDecl& owner, Stmt& body)
    : context(context),
      evaluator(evaluator),
      shared(shared),
      parents(&body),
      file_named_(file_named),
      owner_(owner) {
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&owner)) {
    for (const CXXCtorInitializer* it : constructor->inits()) parents.addStmt(it->getInit());
  }
}

std::string FunctionAudit::spelling(QualType type) const {
  return type.getUnqualifiedType().getAsString(context.getPrintingPolicy());
}

std::string FunctionAudit::source_text(SourceRange range) const {
  return Lexer::getSourceText(CharSourceRange::getTokenRange(range), context.getSourceManager(),
                              context.getLangOpts())
      .str();
}

const SharedMember* FunctionAudit::destination_of(const Expr& expression) const {
  const Stmt* inner = &expression;
  for (const Stmt* outer; (outer = parents.getParent(inner)); inner = outer) {
    if (const auto* list = dyn_cast<InitListExpr>(outer)) {
      return shared.find(field_initialized_by(*list, inner));
    }
    if (const auto* operation = dyn_cast<BinaryOperator>(outer)) {
      const Expr* other = operation->getLHS() == inner ? operation->getRHS() : operation->getLHS();
      const Expr* object = other->IgnoreParenImpCasts();
      while (const auto* element = dyn_cast<ArraySubscriptExpr>(object)) {
        object = element->getBase()->IgnoreParenImpCasts();
      }
      const auto* access = dyn_cast<MemberExpr>(object);
      if (const SharedMember* member = access ? shared.find(access->getMemberDecl()) : nullptr) {
        return member;
      }
      if (!operation->isBitwiseOp() && !operation->isAdditiveOp()) return nullptr;
    } else if (!isa<ParenExpr, CastExpr, ConditionalOperator>(outer)) {
      return nullptr;
    }
  }
  return nullptr;
}

const SharedMember* FunctionAudit::member_given_pointer(const Expr& expression) const {
  if (bits(expression.getType()) != 64) return nullptr;
  const Stmt* parent = parents.getParentIgnoreParens(&expression);
  const auto* store = dyn_cast_or_null<BinaryOperator>(parent);
  const bool is_stored =
      isa_and_nonnull<InitListExpr>(parent) || (store && store->getOpcode() == BO_Assign);
  return is_stored && value(&expression).was_pointer ? destination_of(expression) : nullptr;
}

bool FunctionAudit::is_cut_to_low_half(const Expr& expression) const {
  const Stmt* inner = &expression;
  for (const Stmt* outer; (outer = parents.getParent(inner)); inner = outer) {
    if (const auto* cast = dyn_cast<CastExpr>(outer)) {
      const QualType type = cast->getType();
      if (cast->getCastKind() == CK_IntegralCast && bits(type) < 64 && is_plainly_fixed(type)) {
        return true;
      }
    } else if (const auto* mask = dyn_cast<BinaryOperator>(outer)) {
      const Flow other = value(mask->getLHS() == inner ? mask->getRHS() : mask->getLHS());
      if (mask->getOpcode() == BO_Rem)
        return other.is_constant && llvm::isPowerOf2_64(other.largest);
      // A complement is as wide as a long, and so keeps the high half where long has one.
      return mask->getOpcode() == BO_And && !other.short_complement &&
             other.largest <= Flow::largest_32;
    } else if (!isa<ParenExpr>(outer)) {
      return false;
    }
  }
  return false;
}

Location FunctionAudit::locate(SourceLocation location) const {
  const SourceManager& sources = context.getSourceManager();
  const auto [file, offset] = sources.getDecomposedLoc(sources.getFileLoc(location));
  return {.source = file_named_(sources.getFilename(sources.getLocForStartOfFile(file)),
                                sources.getBufferData(file)),
          .line = sources.getLineNumber(file, offset),
          .column = sources.getColumnNumber(file, offset),
          .offset = offset,
          .in_macro = location.isMacroID()};
}

FaultSite& FunctionAudit::report(ProgramFault::Kind kind, const Expr& where, std::string type,
                                 const SharedMember* member) {
  std::string written = source_text(where.getSourceRange());
  if (written.empty()) {
    written = source_text(
        context.getSourceManager().getExpansionRange(where.getSourceRange()).getAsRange());
  }
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(written, words);
  std::string quote = llvm::join(words, " ");
  if (quote.size() > longest_quote) quote = quote.substr(0, longest_quote - 3) + "...";

  ProgramFault fault{.kind = kind, .expression = std::move(quote), .type = std::move(type)};
  if (member) {
    fault.record = member->record;
    fault.member = member->path;
    fault.role = member->role;
    fault.is_live = member->is_live;
  }
  FaultSite site{.fault = std::move(fault),
                 .function = name_of(owner_),
                 .location = locate(where.getBeginLoc())};
  return sites_.emplace_back(std::move(site), member).first;
}

std::vector<FaultSite> FunctionAudit::take_sites() {
  using Kind = ProgramFault::Kind;
  std::vector<FaultSite> kept;
  for (auto& [site, member] : sites_) {
    const Kind kind = site.fault.kind;
    const bool is_narrowing = kind == Kind::Narrowed || kind == Kind::NarrowedByCast;
    const bool is_load = kind == Kind::PlainLoad || kind == Kind::EmulatedAtomicLoad;
    if (is_narrowing && high_half_handled.contains(member)) continue;
    if (is_load && read_until_stable.contains(member)) continue;
    kept.push_back(std::move(site));
  }
  return kept;
}

void FunctionAudit::add_edit(FaultSite& site, SourceRange tokens, std::string replacement) const {
  if (tokens.isInvalid() || tokens.getBegin().isMacroID() || tokens.getEnd().isMacroID()) return;
  site.edits.push_back({.at = locate(tokens.getBegin()),
                        .length = static_cast<std::uint32_t>(source_text(tokens).size()),
                        .replacement = std::move(replacement)});
}

}  // namespace abiparity
