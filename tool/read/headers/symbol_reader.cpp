#include "read/headers/symbol_reader.hpp"

#include <clang/AST/VTableBuilder.h>
#include <llvm/ADT/StringSwitch.h>

#include "read/headers/type_parts.hpp"

namespace abiparity {

using llvm::dyn_cast;

namespace {

/// For a record that is only declared, and whose layout follows the size of time or of offsets.
llvm::StringRef c_library_header_of(const clang::RecordDecl& record) {
  if (record.getDefinition() || !record.getDeclContext()->getRedeclContext()->isTranslationUnit())
    return "";
  return llvm::StringSwitch<llvm::StringRef>(record.getName())
      .Cases("timeval", "itimerval", "sys/time.h")
      .Cases("timespec", "itimerspec", "time.h")
      .Cases("rusage", "rlimit", "sys/resource.h")
      .Case("stat", "sys/stat.h")
      .Case("statvfs", "sys/statvfs.h")
      .Case("dirent", "dirent.h")
      .Case("flock", "fcntl.h")
      .Case("utimbuf", "utime.h")
      .Default("");
}

}  // namespace

std::optional<Symbol> SymbolReader::read(const clang::Decl& declaration) {
  if (declaration.isImplicit()) return std::nullopt;
  const auto typed = [&](const clang::NamedDecl& named, Symbol::Kind kind, clang::QualType type) {
    follow(type);
    return Symbol{records_.qualified_name(named), kind, records_.type_of(type), "",
                  log_.locate(named.getLocation())};
  };
  if (const auto* alias = dyn_cast<clang::TypedefNameDecl>(&declaration)) {
    return typed(*alias, Symbol::Kind::Typedef, alias->getUnderlyingType());
  }
  if (const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
      variable && variable->getIdentifier()) {
    if (!variable->hasInit()) {
      Symbol symbol = typed(*variable, Symbol::Kind::Variable, variable->getType());
      symbol.link_name = link_name_of(*variable);
      symbol.is_private = variable->getAccess() == clang::AS_private;
      return symbol;
    }
    // One with a value is compiled into each program, as a macro is.
    Symbol symbol = typed(*variable, Symbol::Kind::Macro, variable->getType());
    llvm::raw_string_ostream out(symbol.definition);
    variable->getInit()->printPretty(out, nullptr, sema_.getPrintingPolicy());
    return symbol;
  }
  if (const auto* function = dyn_cast<clang::FunctionDecl>(&declaration))
    return read_function(*function);
  if (const auto* record = dyn_cast<clang::RecordDecl>(&declaration);
      record && record->isThisDeclarationADefinition()) {
    follow_members(*record);
  }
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
  static constexpr const char* references[] = {"", " &", " &&"};
  return text("({0}){1}{2}", llvm::join(types, ", "), method && method->isConst() ? " const" : "",
              references[method ? method->getRefQualifier() : clang::RQ_None]);
}

Type SymbolReader::type_of(const clang::FunctionDecl& function) {
  follow(function.getType());
  Type type = records_.type_of(function.getType());
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  if (method && method->isImplicitObjectMemberFunction()) {
    Type self = *records_.part_of(method->getThisType());
    self.spelling = "this";
    type.parts.insert(type.parts.begin() + 1, std::make_shared<const Type>(std::move(self)));
  }
  return type;
}

std::string SymbolReader::link_name_of(const clang::NamedDecl& declaration) {
  if (!mangler_) mangler_.emplace(sema_.getASTContext());
  return mangler_->getName(&declaration);
}

void SymbolReader::follow(clang::QualType type, bool is_held) { followed_.insert({type, is_held}); }

void SymbolReader::follow_members(const clang::RecordDecl& record) {
  for (const clang::FieldDecl* field : record.fields()) follow(field->getType(), /*is_held=*/true);
  if (const auto* cxx = dyn_cast<clang::CXXRecordDecl>(&record)) {
    for (const clang::CXXBaseSpecifier& base : cxx->bases()) follow(base.getType(), true);
  }
}

std::vector<RecordPtr> SymbolReader::reached_records(
    const std::vector<RecordPtr>& own, llvm::function_ref<void(const std::string&)> include) {
  llvm::DenseSet<const Record*> known;
  for (const RecordPtr& record : own) known.insert(record.get());
  std::vector<RecordPtr> reached;
  // Following one adds more.
  for (std::size_t next = 0; next < followed_.size();) {
    const auto [written, is_held] = followed_[next++];
    std::vector<std::uint64_t> extents;
    const clang::QualType type = element_of(sema_.getASTContext(), written, extents);
    for (const clang::QualType part : parts_of(type)) follow(part);
    const clang::RecordDecl* record = type->getAsRecordDecl();
    if (!record) continue;
    // What the standard library makes of a template's arguments follows from those.
    if (record->isInStdNamespace() && llvm::isa<clang::ClassTemplateSpecializationDecl>(record))
      continue;
    if (const llvm::StringRef home = c_library_header_of(*record); !home.empty())
      include(text("#if __has_include(<{0}>)\n#include <{0}>\n#endif\n", home));
    if (!sema_.isCompleteType(record->getLocation(), type)) continue;
    record = record->getDefinition();
    if (!record || record->isInvalidDecl()) continue;
    follow_members(*record);
    // Whatever holds a record has it as its member's Type::record.
    const RecordPtr read = is_held ? nullptr : records_.record_of(*record, type);
    if (read && known.insert(read.get()).second) reached.push_back(read);
  }
  return reached;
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
  if (function.isDeleted() || llvm::isa<clang::CXXDeductionGuideDecl>(function))
    return std::nullopt;
  const bool is_inline = function.isThisDeclarationADefinition() ||
                         !function.isExternallyVisible() || function.isPureVirtual();
  const bool is_private = function.getAccess() == clang::AS_private;
  if (is_inline && is_private) return std::nullopt;
  Symbol symbol{records_.qualified_name(function),
                is_inline ? Symbol::Kind::InlineFunction : Symbol::Kind::Function,
                type_of(function), function.hasSkippedBody() ? body_of(function) : "",
                log_.locate(declared.getLocation())};
  if (sema_.getLangOpts().CPlusPlus && !function.isExternC())
    symbol.name += parameters_of(function);
  symbol.is_private = is_private;
  // An asm label may stand on a later declaration.
  if (!is_inline) symbol.link_name = link_name_of(*function.getMostRecentDecl());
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
    follow(method.getType());
    symbol.type.parts.push_back(records_.part_of(method.getType()));
  }
  return symbol;
}

}  // namespace abiparity
