#include "source_parser/source_parser.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Decl.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>

#include "input/clang_compiler.hpp"
#include "input/paths.hpp"
#include "source_parser/compiler_guise.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;
using TreeUser = llvm::function_ref<void(clang::ASTContext&)>;

class FirstError : public clang::DiagnosticConsumer {
 public:
  std::string message;

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override {
    if (level < clang::DiagnosticsEngine::Error || !message.empty()) return;
    llvm::SmallString<128> words;
    diagnostic.FormatDiagnostic(words);
    message = words.str();
    if (!diagnostic.hasSourceManager() || diagnostic.getLocation().isInvalid()) return;
    const clang::SourceManager& sources = diagnostic.getSourceManager();
    const auto place = sources.getPresumedLoc(sources.getExpansionLoc(diagnostic.getLocation()));
    message =
        text("{0}:{1}: {2}", display_path(*llvm::vfs::getRealFileSystem(), place.getFilename()),
             place.getLine(), message);
  }
};

/// Follows the source, and each round of late bodies. The parser reads one token ahead of the
/// declaration that it hands over.
constexpr llvm::StringLiteral end_name = "__abiparity_end";
constexpr llvm::StringLiteral end_mark = "\nextern int __abiparity_end;;;\n";
constexpr llvm::StringLiteral end_file = "/<end>.c";

class Consumer : public clang::ASTConsumer {
 public:
  Consumer(const SourceToParse& source, clang::Preprocessor& preprocessor, TreeUser use)
      : source_(source), preprocessor_(preprocessor), use_(use) {}

  /// Clang would expand every macro in a body that it skips, so the lexer is moved past it here.
  bool shouldSkipFunctionBody(clang::Decl* declaration) override {
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    clang::FunctionDecl* function = declaration->getAsFunction();
    if (!function || is_late_) return false;
    const auto [file, begin] = sources.getDecomposedExpansionLoc(function->getBeginLoc());
    const StringRef path = sources.getFilename(sources.getLocForStartOfFile(file));
    const Body body = source_.choose_body(*function, path);
    if (body == Body::Always) return false;

    const StringRef content = sources.getBufferData(file);
    auto* lexer = static_cast<clang::Lexer*>(preprocessor_.getCurrentLexer());
    const bool is_in_file = lexer && lexer->getFileID() == file &&
                            content.take_front(lexer->getCurrentBufferOffset()).ends_with("{");
    if (!is_in_file) return true;
    clang::Lexer raw(sources.getLocForStartOfFile(file), preprocessor_.getLangOpts(),
                     content.begin(), lexer->getBufferLocation(), content.end());
    clang::Token token;
    for (int depth = 1; depth > 0;) {
      raw.LexFromRawLexer(token);
      if (token.isOneOf(clang::tok::eof, clang::tok::hash)) return body == Body::Never;
      depth += token.is(clang::tok::l_brace) - token.is(clang::tok::r_brace);
    }
    const unsigned end = sources.getFileOffset(token.getLocation());
    // Its head may hold a directive too, which would not balance when it is read again.
    if (body == Body::IfUsed && content.slice(begin, end).contains("\n#")) return false;
    if (body == Body::IfUsed) skipped_.push_back({function, path, content.slice(begin, end + 1)});
    lexer->seek(end, /*IsAtStartOfLine=*/false);
    return true;
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    clang::DiagnosticsEngine& diagnostics = preprocessor_.getDiagnostics();
    for (clang::Decl* declaration : group) {
      const auto* named = llvm::dyn_cast<clang::NamedDecl>(declaration);
      if (named && named->getIdentifier() && named->getName() == end_name) {
        if (is_late_ || !diagnostics.hasErrorOccurred()) enter_used_bodies();
      } else if (is_late_ && !late_errors_.message.empty()) {
        // An invalid declaration would spoil its callers too, and without a word.
        if (clang::FunctionDecl* function = declaration->getAsFunction())
          function->setBody(nullptr);
        late_errors_.message.clear();
      }
    }
    return true;
  }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    if (is_late_) context.getDiagnostics().setClient(first_client_, /*ShouldOwnClient=*/false);
    if (is_late_ || !context.getDiagnostics().hasErrorOccurred()) use_(context);
  }

 private:
  struct Skipped {
    clang::FunctionDecl* function = nullptr;
    StringRef path;
    StringRef definition;
  };

  void enter(StringRef path, const std::string& content) {
    clang::SourceManager& sources = preprocessor_.getSourceManager();
    preprocessor_.EnterSourceFile(
        sources.createFileID(llvm::MemoryBuffer::getMemBufferCopy(content, path)), nullptr, {});
  }

  void enter_used_bodies() {
    const auto used = std::ranges::stable_partition(
        skipped_, [](const Skipped& it) { return !it.function->isReferenced(); });
    if (used.empty()) return;
    is_late_ = true;
    preprocessor_.getDiagnostics().setClient(&late_errors_, /*ShouldOwnClient=*/false);
    preprocessor_.getDiagnostics().setErrorLimit(0);
    // What is entered last is read first.
    enter(end_file, end_mark.str());
    for (const Skipped& it : used) {
      it.function->setHasSkippedBody(false);
      // Headers often define a macro under a function's name, after the function.
      const StringRef name = it.function->getName();
      enter(
          it.path,
          text("#undef {0}\n#line {1}\n{2}\n", name,
               preprocessor_.getSourceManager().getExpansionLineNumber(it.function->getBeginLoc()),
               it.definition));
    }
    skipped_.erase(used.begin(), used.end());
  }

  const SourceToParse& source_;
  clang::Preprocessor& preprocessor_;
  TreeUser use_;
  std::vector<Skipped> skipped_;
  bool is_late_ = false;
  clang::DiagnosticConsumer* first_client_ = preprocessor_.getDiagnostics().getClient();
  FirstError late_errors_;
};

class Action : public clang::ASTFrontendAction {
 public:
  Action(const SourceToParse& source, llvm::VersionTuple gcc, TreeUser use)
      : source_(source), gcc_(gcc), use_(use) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        StringRef /*file*/) override {
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    if (!gcc_.empty() || !source_.own_macros.empty())
      preprocessor.addPPCallbacks(std::make_unique<CompilerGuise>(preprocessor, source_, gcc_));
    return std::make_unique<Consumer>(source_, preprocessor, use_);
  }

 private:
  const SourceToParse& source_;
  llvm::VersionTuple gcc_;
  TreeUser use_;
};

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files_for(const SourceToParse& source) {
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const auto& [path, content] : source.overlay) {
    memory->addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(content));
  }
  memory->addFile(end_file, 0, llvm::MemoryBuffer::getMemBuffer(end_mark));
  auto files =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  files->pushOverlay(memory);
  return with_resources(files);
}

}  // namespace

Error parse_source(const SourceToParse& source, TreeUser use) {
  std::vector<std::string> arguments{"clang", "--target=" + source.abi->target, "-fsyntax-only",
                                     "-fno-spell-checking", "-ferror-limit=1"};
  llvm::append_range(arguments, source.abi->flags);
  llvm::VersionTuple gcc;
  for (const std::string& flag : source.flags) {
    StringRef version = flag;
    if (!version.consume_front("-fgnuc-version=") || gcc.tryParse(version))
      arguments.push_back(flag);
  }
  arguments.emplace_back("-w");
  if (source.has_late_bodies) arguments.emplace_back("-include");
  arguments.push_back(source.path);
  if (source.has_late_bodies) arguments.push_back(end_file.str());

  FirstError first_error;
  const std::shared_ptr invocation = invocation_of(arguments, first_error);
  if (!invocation || !first_error.message.empty()) {
    return fail("in the compiler flags: {0}", first_error.message);
  }
  invocation->getDependencyOutputOpts() = {};
  invocation->getDiagnosticOpts().ShowCarets = false;
  invocation->getFrontendOpts().DisableFree = false;
  invocation->getFrontendOpts().SkipFunctionBodies = static_cast<bool>(source.choose_body);

  clang::CompilerInstance compiler;
  set_up_compiler(compiler, *invocation, first_error, files_for(source));
  Action action(source, gcc, use);
  compiler.ExecuteAction(action);
  if (first_error.message.empty()) return Error::success();
  return fail("{0}", first_error.message);
}

}  // namespace abiparity
