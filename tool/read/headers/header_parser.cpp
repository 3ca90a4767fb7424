#include "read/headers/header_parser.hpp"

#include <clang/Basic/Builtins.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Sema/Lookup.h>

#include "input/clang_compiler.hpp"
#include "input/system_headers.hpp"
#include "read/headers/condition_names.hpp"
#include "read/headers/directives.hpp"
#include "read/headers/file_memory.hpp"
#include "read/headers/gcc_layout.hpp"
#include "read/headers/unit_reader.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

class FirstError : public clang::DiagnosticConsumer {
 public:
  explicit FirstError(const HeaderSet& set) : set_(set) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override {
    if (level < clang::DiagnosticsEngine::Error || muted) return;
    llvm::SmallString<128> words;
    diagnostic.FormatDiagnostic(words);
    // GCC's `malloc` attribute may name the function that frees, and glibc's headers do.
    if (diagnostic.getID() == clang::diag::err_attribute_wrong_number_arguments &&
        words.str().contains("malloc")) {
      return;
    }
    if (keeps_going) note_files(diagnostic);
    // Where bodies are read, one that does not compile costs only itself.
    const bool is_local = bodies_of && level != clang::DiagnosticsEngine::Fatal;
    const clang::Decl* function = is_local ? bodies_of->getCurFunctionDecl() : nullptr;
    std::string& message = function ? in_bodies[function] : first;
    if (!message.empty()) return;
    if (log && diagnostic.getLocation().isValid()) {
      if (const Location place = log->locate(diagnostic.getLocation()); place.source) {
        message = text("{0}:{1}:{2}: ", place.file(), place.line, place.column);
      }
    }
    message += words;
    if (!function) classify(diagnostic.getID(), words);
    if (diagnostic.getID() == clang::diag::err_pp_file_not_found) {
      message += "; " + cure_for_missing(diagnostic.getArgStdStr(0));
    } else if (diagnostic.getID() == clang::diag::err_unknown_typename &&
               !set_.has_system_headers) {
      message += "; " + cure_for_missing("sys/types.h");
    }
  }

  std::string first;
  /// Of the first. See Parse.
  bool is_refusal = false;
  bool is_from_directive = false;
  std::string missing;
  llvm::DenseMap<const clang::Decl*, std::string> in_bodies;
  const clang::Sema* bodies_of = nullptr;
  bool muted = false;
  ParseLog* log = nullptr;
  /// An umbrella is parsed to its end, to learn all that fails in it.
  bool keeps_going = false;
  std::set<std::string> failed_files;

 private:
  void note_files(const clang::Diagnostic& diagnostic) {
    for (clang::SourceLocation at = diagnostic.getLocation(); at.isValid();) {
      if (const auto& file = log->file_at(at)) failed_files.insert(file->name);
      const clang::SourceManager& manager = diagnostic.getSourceManager();
      at = manager.getIncludeLoc(manager.getFileID(manager.getExpansionLoc(at)));
    }
  }

  void classify(unsigned id, StringRef words) {
    namespace diag = clang::diag;
    is_from_directive = llvm::is_contained(
        {diag::err_pp_hash_error, diag::err_pp_file_not_found, diag::err_pp_expects_filename}, id);
    is_refusal =
        llvm::is_contained({diag::err_pp_hash_error}, id) ||
        llvm::is_contained(
            {diag::err_static_assert_failed, diag::err_static_assert_requirement_failed}, id);
    const bool lacks_a_name = llvm::is_contained(
        {diag::err_unknown_typename, diag::err_undeclared_var_use,
         diag::err_field_incomplete_or_sizeless, diag::err_array_incomplete_or_sizeless_type},
        id);
    missing = lacks_a_name ? words.split('\'').second.split('\'').first : "";
  }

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
  DeclarationLog(ParseLog& log, const Abi& abi, bool with_code)
      : log_(log), abi_(abi), with_code_(with_code) {}

  void HandleTagDeclDefinition(clang::TagDecl* tag) override {
    follow_gcc(abi_, *tag);
    log_.declared(tag);
  }

  bool shouldSkipFunctionBody(clang::Decl* function) override {
    if (!with_code_) return true;
    const auto& file = log_.file_at(function->getLocation());
    return !file || file->foreign;
  }

 private:
  ParseLog& log_;
  const Abi& abi_;
  const bool with_code_;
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
  static const std::vector<clang::diag::kind> warnings = [](const auto& known) {
    std::vector<clang::diag::kind> ids;
    clang::DiagnosticIDs::getAllDiagnostics(clang::diag::Flavor::WarningOrError, ids);
    std::erase_if(ids, [&](clang::diag::kind id) {
      // Later versions of Clang have renamed the question.
      if constexpr (requires { known.isWarningOrExtension(id); }) {
        return !known.isWarningOrExtension(id) || !known.isDefaultMappingAsError(id);
      } else {
        return !known.isBuiltinWarningOrExtension(id) || !known.isDefaultMappingAsError(id);
      }
    });
    return ids;
  }(*diagnostics.getDiagnosticIDs());
  for (const clang::diag::kind id : warnings) {
    diagnostics.setSeverity(id, clang::diag::Severity::Ignored, {});
  }
}

}  // namespace

struct HeaderParser::State {
  State(const HeaderSet& set, const ReadOptions& options)
      : set(set), options(options), errors(set) {}

  void parse_to_end() {
    parse_to_pause();
    while (const clang::OptionalFileEntryRef included = log->pauses().take_pause()) {
      if (memory && errors.first.empty()) memory->enter_included(*included);
      if (!errors.first.empty()) return;
      parser->ConsumeAnyToken();
      parse_to_pause();
    }
  }

  void parse_to_pause() {
    auto modules = clang::Sema::ModuleImportState::NotACXX20Module;
    while (parser->getCurToken().isNot(clang::tok::eof) &&
           (errors.first.empty() || errors.keeps_going)) {
      clang::Parser::DeclGroupPtrTy group;
      parser->ParseTopLevelDecl(group, modules);
      if (!group) continue;
      for (clang::Decl* declaration : group.get()) log->declared(declaration);
    }
  }

  void parse(clang::FileID file) {
    // After a failure, one more token would be the end of all input.
    if (compiler.getPreprocessor().EnterSourceFile(file, nullptr, log->origin())) return;
    parser->ConsumeAnyToken();
    parse_to_end();
  }

  bool parse(clang::FileEntryRef file) {
    // As #include would; a quoted #include inside it relies on the record that this makes.
    compiler.getPreprocessor().markIncluded(file);
    parse(compiler.getSourceManager().createFileID(file, log->origin(), clang::SrcMgr::C_User));
    return errors.first.empty();
  }

  void enter(clang::FileEntryRef file) {
    const bool is_whole = memory ? memory->enter(file) : parse(file);
    if (is_whole || !errors.first.empty()) return;
    errors.first = "it must be parsed alone";
    errors.is_from_directive = false;
  }

  /// After it has been entered.
  const SourceFile* source_of(const Header& header) {
    return log->source_of(*compiler.getFileManager().getOptionalFileRef(header.path)).get();
  }

  FileSet files_of(const Header& header) {
    return owned_files(set, *source_of(header), log->inclusions());
  }

  const HeaderSet& set;
  const ReadOptions& options;
  FirstError errors;
  clang::CompilerInstance compiler;
  /// Owned by the preprocessor.
  ParseLog* log = nullptr;
  ConditionWatch* conditions = nullptr;
  std::unique_ptr<clang::Parser> parser;
  std::optional<RecordReader> records;
  std::optional<ConstantReader> constants;
  std::optional<FileMemory> memory;
  /// Where each layer starts.
  std::vector<ParseLog::Mark> marks;
};

HeaderParser::HeaderParser(const clang::CompilerInvocation& invocation, const HeaderSet& set,
                           SourceCache& sources, const ReadOptions& options,
                           const std::string& directives)
    : state_(std::make_unique<State>(set, options)) {
  clang::CompilerInstance& compiler = state_->compiler;
  set_up_compiler(compiler, invocation, state_->errors, &sources);
  ignore_fatal_warnings(compiler.getDiagnostics());
  if (!compiler.createTarget()) return;
  follow_gcc(*set.abi, compiler.getTarget());
  clang::SourceManager& manager = compiler.getSourceManager();
  manager.setMainFileID(manager.createFileID(llvm::MemoryBufferRef("", "main")));

  compiler.createPreprocessor(clang::TU_Complete);
  // Again, since that applies the flags to the target once more.
  follow_gcc(*set.abi, compiler.getTarget());
  clang::Preprocessor& preprocessor = compiler.getPreprocessor();
  // Without the target's own thousands of builtins, which only function bodies use.
  clang::Builtin::Context().initializeBuiltins(preprocessor.getIdentifierTable(),
                                               compiler.getLangOpts());
  // The prelude goes before -D and -include, which so overrule it.
  std::string predefines = preprocessor.getPredefines();
  predefines.insert(predefines.find("# 1 \"<command line>\""),
                    opening_directives(invocation) + directives);
  preprocessor.setPredefines(std::move(predefines));
  auto conditions = std::make_unique<ConditionWatch>(preprocessor, !set.abi->is_built_with_clang(),
                                                     set.abi->two_times);
  state_->conditions = conditions.get();
  auto log = std::make_unique<ParseLog>(preprocessor, sources, *conditions);
  preprocessor.addPPCallbacks(std::move(conditions));
  state_->log = state_->errors.log = log.get();
  preprocessor.addPPCallbacks(std::move(log));

  compiler.createASTContext();
  compiler.setASTConsumer(
      std::make_unique<DeclarationLog>(*state_->log, *set.abi, options.with_code));
  compiler.createSema(clang::TU_Complete, nullptr);
  compiler.getSema().addExternalSource(llvm::makeIntrusiveRefCnt<StandIns>().get());
  if (options.with_code) state_->errors.bodies_of = &compiler.getSema();
  state_->records.emplace(compiler.getASTContext(), *state_->log, options.with_symbols);
  state_->parser = std::make_unique<clang::Parser>(preprocessor, compiler.getSema(),
                                                   /*SkipFunctionBodies=*/true);
  state_->constants.emplace(*state_->parser, *state_->log, *state_->records);
  preprocessor.EnterMainSourceFile();
  state_->parser->Initialize();
  state_->parse_to_end();
}

HeaderParser::~HeaderParser() = default;

void HeaderParser::start_sharing(FileSet& undivided) {
  if (!error().empty()) return;
  State& state = *state_;
  state.log->track_names(state.compiler.getSema());
  state.memory.emplace(
      state.compiler.getPreprocessor(), *state.log,
      [&state](clang::FileEntryRef file) { return state.parse(file); }, undivided);
  state.log->pauses().is_wanted = [&state](clang::FileEntryRef file) {
    return state.errors.first.empty() && state.memory->wants_included(file);
  };
}

void HeaderParser::include(const std::string& name) {
  if (!error().empty()) return;
  state_->marks.push_back(state_->log->mark());
  std::optional<FileMemory>& memory = state_->memory;
  if (const auto file = memory ? memory->find(name, std::nullopt) : std::nullopt) {
    if (!memory->is_skipped(*file)) state_->enter(*file);
    return;
  }
  state_->parse(state_->compiler.getSourceManager().createFileID(
      llvm::MemoryBuffer::getMemBufferCopy(name.starts_with('#') ? name : "#include " + name + "\n",
                                           "includes"),
      clang::SrcMgr::C_User, 0, 0, state_->log->origin()));
}

void HeaderParser::enter(const Header& header) {
  if (!error().empty()) return;
  ParseLog& log = *state_->log;
  state_->marks.push_back(log.mark());
  state_->errors.keeps_going = header.is_umbrella;
  state_->compiler.getDiagnostics().setFatalsAsError(header.is_umbrella);
  auto entry = state_->compiler.getFileManager().getFileRef(header.path, /*OpenFile=*/true);
  if (!entry) {
    state_->errors.first = toString(entry.takeError());
    return;
  }
  const auto is_header = [&](const ParseLog::Visit& visit) { return visit.entry == *entry; };
  if (llvm::none_of(log.visits(), is_header)) state_->enter(*entry);
}

const std::string& HeaderParser::error() const { return state_->errors.first; }

bool HeaderParser::has_failed_at_directive() const { return state_->errors.is_from_directive; }

void HeaderParser::give_up_layer() {
  State& state = *state_;
  if (!state.memory || state.marks.empty()) return;
  const clang::Token& token = state.parser->getCurToken();
  state.log->pauses().take_pause();
  while (token.isNot(clang::tok::eof) || token.getLocation() != state.log->origin())
    state.parser->ConsumeAnyToken();
  state.compiler.getDiagnostics().Reset(/*soft=*/true);
  // Once includes have nested too deeply, Clang enters no file twice.
  constexpr std::size_t deepest = 180;
  if (state.log->visits().size() - state.marks.back().visits > deepest) return;
  if (state.log->undo(state.marks.back())) state.errors.first.clear();
  state.marks.pop_back();
}

std::size_t HeaderParser::depth() const { return state_->marks.size(); }

bool HeaderParser::rewind(std::size_t depth) {
  if (!error().empty()) return false;
  if (depth >= this->depth()) return true;

  const ParseLog::Mark mark = state_->marks[depth];
  state_->marks.resize(depth);
  return state_->log->undo(mark);
}

bool HeaderParser::is_bloated() const {
  return state_->compiler.getSourceManager().getNextLocalOffset() > (24 << 20);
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

bool HeaderParser::skipped_first_includes(const Header& header, std::size_t count) const {
  if (count == 0) return true;
  ParseLog& log = *state_->log;
  const SourceFile* source = state_->source_of(header);
  const ParseLog::Mark& mark = state_->marks.back();
  const auto own = llvm::to_vector(
      llvm::make_filter_range(log.inclusions().drop_front(mark.inclusions),
                              [&](const Inclusion& it) { return it.from == source; }));
  const auto inclusions = llvm::ArrayRef(own).take_front(count);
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

Parse HeaderParser::result_for(const Header& header) {
  if (!error().empty()) {
    return {
        .failure = error(),
        .is_refused = state_->errors.is_refusal,
        .missing = state_->errors.missing,
        .failed_files = {state_->errors.failed_files.begin(), state_->errors.failed_files.end()}};
  }
  ParseLog& log = *state_->log;
  Parse parse{.own = state_->files_of(header)};
  const FileSet& files = parse.own;
  for (const ParseLog::Visit& visit : log.visits()) parse.files.push_back(visit.file);

  // A macro that is no expression is no fault of the header's.
  state_->errors.muted = true;
  const auto read_after = [&](const std::string& name) { include(name); };
  Expected<Unit> unit = read_unit({state_->compiler.getSema(), log, *state_->records,
                                   *state_->constants, files, state_->errors.in_bodies, read_after},
                                  state_->options);
  state_->errors.muted = false;
  state_->compiler.getDiagnostics().Reset(/*soft=*/true);
  if (!unit) return {.failure = toString(unit.takeError())};
  parse.unit = std::move(*unit);
  parse.unit->header = header.name;
  parse.forks = state_->conditions->forks;
  // Text of a file that is entered twice may have been read the other time.
  const std::vector<SkippedRange>& skipped = state_->conditions->skipped;
  llvm::copy_if(skipped, std::back_inserter(parse.skipped), [&](const SkippedRange& range) {
    const auto visits = llvm::count(parse.files, range.file);
    return visits == 1 ||
           visits <= llvm::count_if(skipped, [&](const SkippedRange& it) {
             return it.file == range.file && it.begin <= range.begin && range.end <= it.end;
           });
  });
  // Without the C library, `struct stat` and the like are the header's own.
  if (!defines("_FEATURES_H") && !defines("__BIONIC__")) {
    std::erase_if(parse.forks, [](const Fork& it) {
      return it.kind == Choice::Kind::Time && !is_time_switch(it.name);
    });
  }
  return parse;
}

}  // namespace abiparity
