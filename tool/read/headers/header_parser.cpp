#include "read/headers/header_parser.hpp"

#include <clang/Basic/Builtins.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Lookup.h>

#include "input/system_headers.hpp"
#include "read/headers/unit_reader.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

class FirstError : public clang::DiagnosticConsumer {
 public:
  explicit FirstError(const HeaderSet& set) : set_(set) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override {
    if (level < clang::DiagnosticsEngine::Error || muted || !message.empty()) return;
    if (log && diagnostic.getLocation().isValid()) {
      if (const Location place = log->locate(diagnostic.getLocation()); place.source) {
        message = text("{0}:{1}:{2}: ", place.file(), place.line, place.column);
      }
    }
    llvm::SmallString<128> words;
    diagnostic.FormatDiagnostic(words);
    message += words;
    if (diagnostic.getID() == clang::diag::err_pp_file_not_found) {
      message += "; " + cure_for_missing(diagnostic.getArgStdStr(0));
    } else if (diagnostic.getID() == clang::diag::err_unknown_typename &&
               !set_.has_system_headers) {
      message += "; " + cure_for_missing("sys/types.h");
    }
  }

  std::string message;
  bool muted = false;
  ParseLog* log = nullptr;

 private:
  std::string cure_for_missing(StringRef name) const {
    const Abi& abi = *set_.abi;
    const bool is_cxx = !name.contains('.');
    if (is_cxx ? set_.cxx_folders.empty() : !set_.has_system_headers) {
      return "if it is the system's, " +
             how_to_get_headers(abi, is_cxx ? abi.cxx_package : abi.c_package);
    }
    return "give its folder with -I after '--'";
  }

  const HeaderSet& set_;
};

class DeclarationLog : public clang::ASTConsumer {
 public:
  explicit DeclarationLog(ParseLog& log) : log_(log) {}
  void HandleTagDeclDefinition(clang::TagDecl* tag) override { log_.declared(tag); }

 private:
  ParseLog& log_;
};

/// Answers a vain search for `u32` with the prelude's type, so a header may still define its own.
class StandIns : public clang::ExternalSemaSource {
 public:
  bool LookupUnqualified(clang::LookupResult& result, clang::Scope*) override {
    const clang::IdentifierInfo* name = result.getLookupName().getAsIdentifierInfo();
    if (result.isForRedeclaration() || result.getLookupKind() != clang::Sema::LookupOrdinaryName) {
      return false;
    }
    if (!name) return false;
    clang::Sema& sema = result.getSema();
    const clang::IdentifierTable& names = sema.getPreprocessor().getIdentifierTable();
    const auto entry = names.find(llvm::SmallString<64>{stand_in_prefix, name->getName()});
    if (entry == names.end()) return false;
    const auto stand_in = sema.IdResolver.begin(entry->second);
    if (stand_in == sema.IdResolver.end()) return false;
    result.addDecl(*stand_in);
    return true;
  }
};

/// -w leaves the warnings that are errors by default. -Wno-everything would take as long as a
/// small header.
void ignore_fatal_warnings(clang::DiagnosticsEngine& diagnostics) {
  static const std::vector<clang::diag::kind> warnings = [] {
    using Ids = clang::DiagnosticIDs;
    std::vector<clang::diag::kind> ids;
    Ids::getAllDiagnostics(clang::diag::Flavor::WarningOrError, ids);
    std::erase_if(ids, [](clang::diag::kind id) {
      return !Ids::isBuiltinWarningOrExtension(id) || !Ids::isDefaultMappingAsError(id);
    });
    return ids;
  }();
  for (const clang::diag::kind id : warnings) {
    diagnostics.setSeverity(id, clang::diag::Severity::Ignored, {});
  }
}

void follow_gcc(const Abi& abi, clang::TargetInfo& target) {
  if (abi.long_double_size != 0) {
    target.LongDoubleWidth = abi.long_double_size * 8;
    target.LongDoubleAlign = abi.long_double_align * 8;
    target.LongDoubleFormat = &llvm::APFloat::IEEEquad();
  }
  if (abi.biggest_align != 0) target.DefaultAlignForAttributeAligned = abi.biggest_align * 8;
}

}  // namespace

struct HeaderParser::State {
  State(const HeaderSet& set, SourceCache& sources) : set(set), sources(sources), errors(set) {}

  void parse_to_end() {
    auto modules = clang::Sema::ModuleImportState::NotACXX20Module;
    while (parser->getCurToken().isNot(clang::tok::eof) && errors.message.empty()) {
      clang::Parser::DeclGroupPtrTy group;
      parser->ParseTopLevelDecl(group, modules);
      if (!group) continue;
      for (clang::Decl* declaration : group.get()) log->declared(declaration);
    }
  }

  void parse(clang::FileID file) {
    compiler.getPreprocessor().EnterSourceFile(file, nullptr, log->origin());
    parser->ConsumeAnyToken();
    parse_to_end();
  }

  const HeaderSet& set;
  SourceCache& sources;
  FirstError errors;
  clang::CompilerInstance compiler;
  /// Owned by the preprocessor.
  ParseLog* log = nullptr;
  std::unique_ptr<clang::Parser> parser;
  std::optional<RecordReader> records;
  std::optional<ConstantReader> constants;
  /// Where each layer starts.
  std::vector<ParseLog::Mark> marks;
};

HeaderParser::HeaderParser(const clang::CompilerInvocation& invocation, const HeaderSet& set,
                           SourceCache& sources)
    : state_(std::make_unique<State>(set, sources)) {
  clang::CompilerInstance& compiler = state_->compiler;
  compiler.setInvocation(std::make_shared<clang::CompilerInvocation>(invocation));
  compiler.createDiagnostics(&state_->errors, /*ShouldOwnClient=*/false);
  ignore_fatal_warnings(compiler.getDiagnostics());
  if (!compiler.createTarget()) return;
  follow_gcc(*set.abi, compiler.getTarget());
  compiler.createSourceManager(*compiler.createFileManager(&sources));
  clang::SourceManager& manager = compiler.getSourceManager();
  manager.setMainFileID(manager.createFileID(llvm::MemoryBufferRef("", "main")));

  compiler.createPreprocessor(clang::TU_Complete);
  clang::Preprocessor& preprocessor = compiler.getPreprocessor();
  // Without the target's own thousands of builtins, which only function bodies use.
  clang::Builtin::Context().initializeBuiltins(preprocessor.getIdentifierTable(),
                                               compiler.getLangOpts());
  // The prelude goes before -D and -include, which so overrule it.
  std::string predefines = preprocessor.getPredefines();
  predefines.insert(predefines.find("# 1 \"<command line>\""),
                    text("#include \"{0}/prelude.h\"\n", resource_folder));
  preprocessor.setPredefines(std::move(predefines));
  auto log = std::make_unique<ParseLog>(preprocessor, sources);
  state_->log = state_->errors.log = log.get();
  preprocessor.addPPCallbacks(std::move(log));

  compiler.createASTContext();
  compiler.setASTConsumer(std::make_unique<DeclarationLog>(*state_->log));
  compiler.createSema(clang::TU_Complete, nullptr);
  compiler.getSema().addExternalSource(llvm::makeIntrusiveRefCnt<StandIns>().get());
  state_->records.emplace(compiler.getASTContext(), *state_->log);
  state_->parser = std::make_unique<clang::Parser>(preprocessor, compiler.getSema(),
                                                   /*SkipFunctionBodies=*/true);
  state_->constants.emplace(*state_->parser, *state_->log, *state_->records);
  preprocessor.EnterMainSourceFile();
  state_->parser->Initialize();
  state_->parse_to_end();
}

HeaderParser::~HeaderParser() = default;

void HeaderParser::include(const std::string& name) {
  if (!error().empty()) return;
  state_->marks.push_back(state_->log->mark());
  state_->parse(state_->compiler.getSourceManager().createFileID(
      llvm::MemoryBuffer::getMemBufferCopy("#include " + name + "\n", "includes"),
      clang::SrcMgr::C_User, 0, 0, state_->log->origin()));
}

void HeaderParser::enter(const Header& header) {
  if (!error().empty()) return;
  ParseLog& log = *state_->log;
  state_->marks.push_back(log.mark());
  auto entry = state_->compiler.getFileManager().getFileRef(header.path, /*OpenFile=*/true);
  if (!entry) {
    state_->errors.message = toString(entry.takeError());
    return;
  }
  const auto is_header = [&](const ParseLog::Visit& visit) { return visit.entry == *entry; };
  if (llvm::any_of(log.visits(), is_header)) return;
  // As #include would; a quoted #include inside it relies on the record that this makes.
  state_->compiler.getPreprocessor().markIncluded(*entry);
  state_->parse(state_->compiler.getSourceManager().createFileID(*entry, state_->log->origin(),
                                                                 clang::SrcMgr::C_User));
}

const std::string& HeaderParser::error() const { return state_->errors.message; }

std::size_t HeaderParser::depth() const { return state_->marks.size(); }

bool HeaderParser::rewind(std::size_t depth) {
  if (!error().empty()) return false;
  if (depth == this->depth()) return true;
  if (state_->compiler.getLangOpts().CPlusPlus) return false;
  const ParseLog::Mark mark = state_->marks[depth];
  state_->marks.resize(depth);
  return state_->log->undo(mark, state_->compiler.getSema());
}

bool HeaderParser::is_bloated() const {
  return state_->compiler.getSourceManager().getNextLocalOffset() > (8 << 20);
}

std::vector<const SourceFile*> HeaderParser::files_in(std::size_t layer) const {
  llvm::ArrayRef visits = state_->log->visits();
  if (layer + 1 < depth()) visits = visits.take_front(state_->marks[layer + 1].visits);
  std::vector<const SourceFile*> files;
  for (const ParseLog::Visit& visit : visits.drop_front(state_->marks[layer].visits)) {
    files.push_back(visit.file);
  }
  return files;
}

bool HeaderParser::skipped_first_includes(std::size_t count) const {
  const ParseLog& log = *state_->log;
  const ParseLog::Mark& mark = state_->marks.back();
  const auto inclusions = log.inclusions().drop_front(mark.inclusions).take_front(count);
  const auto visits = log.visits().drop_front(mark.visits);
  return inclusions.size() == count && llvm::none_of(inclusions, [&](const Inclusion& inclusion) {
           return llvm::is_contained(
               llvm::map_range(visits, [](const ParseLog::Visit& visit) { return visit.file; }),
               inclusion.file);
         });
}

bool HeaderParser::defines(const std::string& macro) const {
  return state_->compiler.getPreprocessor().isMacroDefined(macro);
}

Expected<Unit> HeaderParser::unit_of(const Header& header) {
  if (!error().empty()) return fail("{0}", error());
  ParseLog& log = *state_->log;
  const auto& source =
      log.source_of(*state_->compiler.getFileManager().getOptionalFileRef(header.path));
  const FileSet files = owned_files(state_->set, *source, log.inclusions());

  // A macro that is no expression is no fault of the header's.
  state_->errors.muted = true;
  Expected<Unit> unit =
      read_unit(state_->compiler.getSema(), log, *state_->records, *state_->constants, files);
  state_->errors.muted = false;
  state_->compiler.getDiagnostics().Reset(/*soft=*/true);
  if (unit) unit->header = header.name;
  return unit;
}

}  // namespace abiparity
