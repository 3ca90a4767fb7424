#include "read/headers/unit_reader.hpp"

#include <llvm/ADT/StringSet.h>

#include "input/system_headers.hpp"
#include "model/layout.hpp"
#include "read/headers/code_digest.hpp"
#include "read/headers/symbol_reader.hpp"

namespace abiparity {
namespace {

using llvm::dyn_cast;

/// `struct x {...} PACKED;` with no such macro is valid C: a variable, of a struct left unpacked.
bool is_undefined_attribute(const clang::VarDecl& variable) {
  const clang::TagDecl* tag = variable.getType()->getAsTagDecl();
  if (!tag || !variable.getIdentifier() || variable.hasInit()) return false;
  if (tag->getBeginLoc() != variable.getBeginLoc()) return false;
  const llvm::StringRef name = variable.getName();
  return name.starts_with("__") || name.contains_insensitive("packed") || name == name.upper();
}

class UnitReader {
 public:
  UnitReader(const ParsedHeader& header, const ReadOptions& options)
      : header_(header),
        options_(options),
        sema_(header.sema),
        log_(header.log),
        records_(header.records),
        constants_(header.constants),
        files_(header.files),
        symbols_(sema_, log_, records_) {}

  Expected<Unit> run() {
    // Copies: instantiating a template, or a pragma in a macro, adds to the log.
    const auto declarations = llvm::to_vector(llvm::make_filter_range(
        log_.declarations(), [&](const clang::Decl* entry) { return owns(*entry); }));
    const auto macros = llvm::to_vector(llvm::make_filter_range(
        log_.macros(), [&](const auto& change) { return files_.contains(change.file); }));

    for (const clang::Decl* declaration : declarations) add(*declaration);
    if (!fault_.empty()) return fail("{0}", fault_);
    add_instances(declarations);
    add_macros(macros);
    if (options_.with_symbols)
      unit_.reached = symbols_.reached_records(unit_.records, header_.include);
    finish();
    return std::move(unit_);
  }

 private:
  void add_macros(llvm::ArrayRef<ParseLog::MacroChange> macros) {
    unit_.constants.reserve(unit_.constants.size() + macros.size());
    std::vector<std::pair<std::size_t, const ParseLog::MacroChange*>> unresolved;
    for (const ParseLog::MacroChange& change : macros) {
      if (sema_.getPreprocessor().getMacroInfo(change.name) != change.after) continue;
      if (auto constant = constants_.read_macro(*change.name, *change.after)) {
        if (constant->validity == Validity::Unresolved)
          unresolved.emplace_back(unit_.constants.size(), &change);
        unit_.constants.push_back(std::move(*constant));
      } else if (options_.with_symbols) {
        add_symbol(symbols_.read(*change.name, *change.after));
      }
    }
    if (unresolved.empty()) return;
    // A macro is expanded where it is used, so what it lacks may be defined after it.
    header_.include(text("\"{0}/known_macros.h\"", resource_folder));
    for (const auto& [index, change] : unresolved) {
      auto constant = constants_.read_macro(*change->name, *change->after);
      if (!constant || constant->validity == Validity::Unresolved) continue;
      constant->uses_known_macros = true;
      unit_.constants[index] = std::move(*constant);
    }
  }

  void add_symbol(std::optional<Symbol> symbol) {
    if (symbol && symbol_names_.insert(symbol->name).second)
      unit_.symbols.push_back(std::move(*symbol));
  }

  void add_code(const clang::Decl& declaration) {
    const auto* function = declaration.getAsFunction();
    const auto digest = code_digest(function ? *function : declaration);
    unit_.has_code |= digest || (function && function->hasSkippedBody());
    if (!digest || !options_.with_code) return;
    unit_.code.push_back({llvm::cast<clang::NamedDecl>(declaration).getQualifiedNameAsString(),
                          log_.locate(declaration.getLocation()), *digest,
                          header_.body_errors.lookup(function)});
  }

  bool owns(const clang::Decl& declaration) {
    return files_.contains(log_.file_at(declaration.getLocation()).get());
  }

  void add(const clang::Decl& declaration) {
    if (declaration.getParentFunctionOrMethod() || !seen_.insert(&declaration).second) return;
    if (llvm::isa<clang::FunctionDecl, clang::FunctionTemplateDecl, clang::VarDecl>(declaration))
      add_code(declaration);
    if (declaration.isInvalidDecl() || declaration.isTemplated()) return;
    const std::size_t constant_count = unit_.constants.size();
    add_layouts_and_values(declaration);
    const bool is_constant =
        llvm::isa<clang::VarDecl>(declaration) && unit_.constants.size() > constant_count;
    if (options_.with_symbols && !is_constant) add_symbol(symbols_.read(declaration));
  }

  void add_layouts_and_values(const clang::Decl& declaration) {
    if (const auto* record = dyn_cast<clang::RecordDecl>(&declaration)) {
      if (!record->isThisDeclarationADefinition() || record->isLambda()) return;
      if (!is_implicit_instance(*record)) add_record(records_.record_of(*record));
      if (sema_.getLangOpts().CPlusPlus) add_children(*record);
    } else if (const auto* enumeration = dyn_cast<clang::EnumDecl>(&declaration)) {
      if (enumeration->isThisDeclarationADefinition()) add_enumeration(*enumeration);
    } else if (const auto* variable = dyn_cast<clang::VarDecl>(&declaration)) {
      add_variable(*variable);
    } else if (const auto* alias = dyn_cast<clang::TypedefNameDecl>(&declaration)) {
      add_if_instance(alias->getUnderlyingType(), *alias);
    } else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
      add_children(*llvm::cast<clang::DeclContext>(&declaration));
    }
  }

  static bool is_implicit_instance(const clang::RecordDecl& record) {
    const auto* cxx = dyn_cast<clang::CXXRecordDecl>(&record);
    return cxx && cxx->getTemplateSpecializationKind() == clang::TSK_ImplicitInstantiation;
  }

  void add_children(const clang::DeclContext& scope) {
    // What an instance declares is named after its true arguments, which follow the ABI.
    if (llvm::isa<clang::ClassTemplateSpecializationDecl>(scope)) return;
    for (const clang::Decl* child : scope.decls()) {
      if (owns(*child)) add(*child);
    }
  }

  void add_record(const RecordPtr& record) {
    if (!record || !record_names_.insert(record->name).second) return;
    unit_.records.push_back(record);
    if (!sema_.getLangOpts().CPlusPlus) return;
    for (const Field& field : flatten(*record)) {
      const RecordPtr& inner = field.member->type.record;
      if (inner && inner->is_template_instance && files_.contains(inner->location.source.get())) {
        add_record(inner);
      }
    }
  }

  void add_if_instance(clang::QualType type, const clang::Decl& user) {
    const clang::RecordDecl* instance = type->getAsRecordDecl();
    if (!llvm::isa_and_nonnull<clang::ClassTemplateSpecializationDecl>(instance)) return;
    const auto& file = log_.file_at(instance->getLocation());
    if (!file || file->foreign || !sema_.isCompleteType(user.getLocation(), type)) return;
    if (!instance->isInvalidDecl()) add_record(records_.record_of(*instance, type));
  }

  /// Those that only an expression uses, as in static_assert(sizeof(Cell<long>) > 0).
  void add_instances(llvm::ArrayRef<clang::Decl*> declarations) {
    for (const clang::Decl* declaration : declarations) {
      const auto* record = dyn_cast<clang::ClassTemplateSpecializationDecl>(declaration);
      if (record && !record->isInvalidDecl() && record->isThisDeclarationADefinition() &&
          is_implicit_instance(*record) && !records_.has_read(*record)) {
        add_record(records_.record_of(*record));
      }
    }
  }

  void add_enumeration(const clang::EnumDecl& enumeration) {
    if (enumeration.getInstantiatedFromMemberEnum()) return;
    std::string name = records_.name_of(enumeration);
    if (name.empty()) {
      if (enumeration.enumerators().empty()) return;
      name = "enum {" + records_.qualified_name(**enumeration.enumerator_begin()) + "}";
    }
    const clang::ASTContext& context = sema_.getASTContext();
    unit_.enumerations.push_back({name, context.getTypeSize(enumeration.getIntegerType()) / 8,
                                  log_.locate(enumeration.getLocation())});
    constants_.read_enumerators(enumeration, name, unit_.constants);
  }

  void add_variable(const clang::VarDecl& variable) {
    if (is_undefined_attribute(variable) && fault_.empty()) {
      const Location place = log_.locate(variable.getLocation());
      fault_ = text(
          "{0}:{1}:{2}: '{3}' looks like an attribute macro, but is not defined; include "
          "its header, or define it with -D after '--'",
          place.file(), place.line, place.column, variable.getName());
    }
    if (llvm::isa<clang::VarTemplateSpecializationDecl>(variable)) return;
    if (variable.getInstantiatedFromStaticDataMember()) return;
    add_if_instance(variable.getType(), variable);
    if (auto constant = constants_.read_variable(variable)) {
      unit_.constants.push_back(std::move(*constant));
    }
  }

  void finish() {
    // A macro hides an enumerator of its name. Macros were added last.
    llvm::DenseSet<llvm::StringRef> names(unit_.constants.size());
    std::vector<Constant*> visible;
    for (Constant& constant : llvm::reverse(unit_.constants)) {
      if (names.insert(constant.name).second) visible.push_back(&constant);
    }
    const auto is_earlier = [](const auto& a, const auto& b) {
      if (a->location.source != b->location.source) return a->location.file() < b->location.file();
      return a->location.offset < b->location.offset;
    };
    std::ranges::reverse(visible);
    std::ranges::stable_sort(visible, is_earlier);
    std::ranges::stable_sort(unit_.records, is_earlier);
    std::vector<Constant> sorted;
    sorted.reserve(visible.size());
    for (Constant* constant : visible) sorted.push_back(std::move(*constant));
    unit_.constants = std::move(sorted);
  }

  const ParsedHeader& header_;
  const ReadOptions& options_;
  clang::Sema& sema_;
  ParseLog& log_;
  RecordReader& records_;
  ConstantReader& constants_;
  const FileSet& files_;
  SymbolReader symbols_;
  llvm::StringSet<> symbol_names_;
  llvm::DenseSet<const clang::Decl*> seen_;
  llvm::StringSet<> record_names_;
  Unit unit_;
  std::string fault_;
};

}  // namespace

Expected<Unit> read_unit(const ParsedHeader& header, const ReadOptions& options) {
  return UnitReader(header, options).run();
}

}  // namespace abiparity
