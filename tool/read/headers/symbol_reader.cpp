#include "read/headers/symbol_reader.hpp"

#include <clang/AST/VTableBuilder.h>

namespace abiparity {

using llvm::dyn_cast;

std::optional<Symbol> SymbolReader::read(const clang::Decl& declaration) {
  if (declaration.isImplicit()) return std::nullopt;
  const auto typed = [&](const clang::NamedDecl& named, Symbol::Kind kind, clang::QualType type) {
    return Symbol{records_.qualified_name(named), kind, records_.type_of(type), "",
                  log_.locate(named.getLocation())};
  };
  if (const auto* alias = dyn_cast<clang::TypedefNameDecl>(&declaration)) {
    return typed(*alias, Symbol::Kind::Typedef, alias->getUnderlyingType());
  }
  if (const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
      variable && variable->getIdentifier()) {
    if (!variable->hasInit()) return typed(*variable, Symbol::Kind::Variable, variable->getType());
    // One with a value is compiled into each program, as a macro is.
    Symbol symbol = typed(*variable, Symbol::Kind::Macro, variable->getType());
    llvm::raw_string_ostream out(symbol.definition);
    variable->getInit()->printPretty(out, nullptr, sema_.getPrintingPolicy());
    return symbol;
  }
  if (const auto* function = dyn_cast<clang::FunctionDecl>(&declaration))
    return read_function(*function);
  if (const auto* record = dyn_cast<clang::CXXRecordDecl>(&declaration))
    return read_virtual_table(*record);
  return std::nullopt;
}

std::optional<Symbol> SymbolReader::read(const clang::IdentifierInfo& name,
                                         const clang::MacroInfo& macro) {
  if (macro.tokens_empty() && macro.isObjectLike()) return std::nullopt;
  if (macro.getNumTokens() == 1 && macro.tokens()[0].getIdentifierInfo() == &name)
    return std::nullopt;
  Symbol symbol{.name = name.getName().str(),
                .kind = Symbol::Kind::Macro,
                .location = log_.locate(macro.getDefinitionLoc())};
  std::vector<std::string> words;
  if (macro.isFunctionLike())
    words.push_back(text("({0}{1})", macro.getNumParams(), macro.isVariadic() ? "+" : ""));
  for (const clang::Token& token : macro.tokens()) {
    const int parameter =
        token.getIdentifierInfo() ? macro.getParameterNum(token.getIdentifierInfo()) : -1;
    words.push_back(parameter < 0 ? sema_.getPreprocessor().getSpelling(token)
                                  : text("${0}", parameter + 1));
  }
  symbol.definition = llvm::join(words, " ");
  return symbol;
}

std::string SymbolReader::parameters_of(const clang::FunctionDecl& function) {
  std::vector<llvm::StringRef> types;
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    types.emplace_back(
        records_.spelling_of(parameter->getType().getCanonicalType().getUnqualifiedType()));
  }
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  return text("({0}){1}", llvm::join(types, ", "), method && method->isConst() ? " const" : "");
}

/// The parser skips bodies, so this reads the text from the name to the brace that closes it.
std::string SymbolReader::body_of(const clang::FunctionDecl& function) const {
  const clang::SourceManager& manager = sema_.getSourceManager();
  if (function.getLocation().isMacroID()) return "";
  const auto [file, offset] = manager.getDecomposedLoc(function.getLocation());
  const llvm::StringRef content = manager.getBufferData(file);
  clang::Lexer lexer(manager.getLocForStartOfFile(file), sema_.getLangOpts(), content.begin(),
                     content.begin() + offset, content.end());
  std::vector<std::string> words;
  clang::Token token{};
  for (int depth = 0; (words.empty() || depth > 0) && !lexer.LexFromRawLexer(token);) {
    depth += int{token.is(clang::tok::l_brace)} - int{token.is(clang::tok::r_brace)};
    if (depth == 0 && words.empty()) continue;
    std::string word = clang::Lexer::getSpelling(token, manager, sema_.getLangOpts());
    const bool is_member = !words.empty() && (words.back() == "." || words.back() == "->");
    for (const auto& [index, parameter] : llvm::enumerate(function.parameters())) {
      if (!is_member && parameter->getName() == word) word = text("${0}", index + 1);
    }
    words.push_back(std::move(word));
  }
  if (!words.empty() && words.back() != "}") words.emplace_back("}");
  return llvm::join(words, " ");
}

std::optional<Symbol> SymbolReader::read_function(const clang::FunctionDecl& declared) {
  const clang::FunctionDecl& function =
      declared.getDefinition() ? *declared.getDefinition() : declared;
  // No program can call a private one, except through a table or an inline function.
  if (function.isDeleted() || function.getAccess() == clang::AS_private) return std::nullopt;
  const bool is_inline = function.isThisDeclarationADefinition() ||
                         !function.isExternallyVisible() || function.isPureVirtual();
  Symbol symbol{records_.qualified_name(function),
                is_inline ? Symbol::Kind::InlineFunction : Symbol::Kind::Function,
                records_.type_of(function.getType()),
                function.hasSkippedBody() ? body_of(function) : "",
                log_.locate(declared.getLocation())};
  if (sema_.getLangOpts().CPlusPlus && !function.isExternC())
    symbol.name += parameters_of(function);
  return symbol;
}

std::optional<Symbol> SymbolReader::read_virtual_table(const clang::CXXRecordDecl& record) {
  auto* tables = dyn_cast<clang::ItaniumVTableContext>(sema_.getASTContext().getVTableContext());
  if (!tables || !record.isThisDeclarationADefinition() || !record.isPolymorphic())
    return std::nullopt;
  Symbol symbol{.name = records_.name_of(record),
                .kind = Symbol::Kind::VirtualTable,
                .location = log_.locate(record.getLocation())};
  for (const clang::VTableComponent& slot : tables->getVTableLayout(&record).vtable_components()) {
    // A destructor has two slots, side by side.
    if (!slot.isFunctionPointerKind() ||
        slot.getKind() == clang::VTableComponent::CK_DeletingDtorPointer)
      continue;
    const clang::CXXMethodDecl& method = *slot.getFunctionDecl();
    symbol.definition += method.getNameAsString() + parameters_of(method) + "; ";
  }
  return symbol;
}

}  // namespace abiparity
