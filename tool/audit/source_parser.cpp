#include "audit/source_parser.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Decl.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>

#include "input/clang_compiler.hpp"
#include "input/paths.hpp"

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

class Consumer : public clang::ASTConsumer {
 public:
  Consumer(const SourceToParse& source, clang::Preprocessor& preprocessor, TreeUser use)
      : source_(source), preprocessor_(preprocessor), use_(use) {}

  /// Clang would expand every macro in a body that it skips, so the lexer is moved past it here.
  bool shouldSkipFunctionBody(clang::Decl* declaration) override {
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    const clang::FunctionDecl* function = declaration->getAsFunction();
    if (!function) return false;
    const auto [file, begin] = sources.getDecomposedExpansionLoc(function->getBeginLoc());
    const StringRef path = sources.getFilename(sources.getLocForStartOfFile(file));
    const StringRef content = sources.getBufferData(file);

    auto* lexer = static_cast<clang::Lexer*>(preprocessor_.getCurrentLexer());
    const bool is_in_file = lexer && lexer->getFileID() == file &&
                            content.take_front(lexer->getCurrentBufferOffset()).ends_with("{");
    if (!is_in_file) {
      const auto end = sources.getExpansionRange(function->getEndLoc()).getEnd();
      return !source_.needs_body(*function, path, content.slice(begin, sources.getFileOffset(end)));
    }
    clang::Lexer raw(sources.getLocForStartOfFile(file), preprocessor_.getLangOpts(),
                     content.begin(), lexer->getBufferLocation(), content.end());
    clang::Token token;
    bool has_directive = false;
    for (int depth = 1; depth > 0;) {
      raw.LexFromRawLexer(token);
      if (token.is(clang::tok::eof)) return false;
      has_directive |= token.is(clang::tok::hash);
      depth += token.is(clang::tok::l_brace) - token.is(clang::tok::r_brace);
    }
    const unsigned end = sources.getFileOffset(token.getLocation());
    if (source_.needs_body(*function, path, content.slice(begin, end))) return false;
    if (!has_directive) lexer->seek(end, /*IsAtStartOfLine=*/false);
    return true;
  }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    if (!context.getDiagnostics().hasErrorOccurred()) use_(context);
  }

 private:
  const SourceToParse& source_;
  clang::Preprocessor& preprocessor_;
  TreeUser use_;
};

class Action : public clang::ASTFrontendAction {
 public:
  Action(const SourceToParse& source, TreeUser use) : source_(source), use_(use) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        StringRef /*file*/) override {
    return std::make_unique<Consumer>(source_, compiler.getPreprocessor(), use_);
  }

 private:
  const SourceToParse& source_;
  TreeUser use_;
};

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files_for(const SourceToParse& source) {
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const auto& [path, content] : source.overlay) {
    memory->addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(content));
  }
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
  llvm::append_range(arguments, source.flags);
  arguments.insert(arguments.end(), {"-w", source.path});

  FirstError first_error;
  const std::shared_ptr invocation = invocation_of(arguments, first_error);
  if (!invocation || !first_error.message.empty()) {
    return fail("in the compiler flags: {0}", first_error.message);
  }
  invocation->getDependencyOutputOpts() = {};
  invocation->getDiagnosticOpts().ShowCarets = false;
  invocation->getFrontendOpts().DisableFree = false;
  invocation->getFrontendOpts().SkipFunctionBodies = static_cast<bool>(source.needs_body);

  clang::CompilerInstance compiler;
  set_up_compiler(compiler, *invocation, first_error, files_for(source));
  Action action(source, use);
  compiler.ExecuteAction(action);
  if (first_error.message.empty()) return Error::success();
  return fail("{0}", first_error.message);
}

}  // namespace abiparity
