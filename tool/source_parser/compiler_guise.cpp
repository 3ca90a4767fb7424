#include "source_parser/compiler_guise.hpp"

#include <clang/Lex/Preprocessor.h>

namespace abiparity {

using llvm::StringRef;

CompilerGuise::CompilerGuise(clang::Preprocessor& preprocessor, const SourceToParse& source,
                             llvm::VersionTuple gcc)
    : preprocessor_(preprocessor), source_(source) {
  const auto define = [&](StringRef name, unsigned value) {
    clang::Token number;
    number.startToken();
    number.setKind(clang::tok::numeric_constant);
    preprocessor.CreateString(std::to_string(value), number);
    clang::MacroInfo* macro = preprocessor.AllocateMacroInfo(number.getLocation());
    macro->setDefinitionEndLoc(number.getLocation());
    macro->setTokens(number, preprocessor.getPreprocessorAllocator());
    set_aside_.emplace_back(preprocessor.getIdentifierInfo(name), macro);
  };
  for (const auto& [name, value] : source.own_macros) {
    if (value) define(name, *value);
    if (!value) set_aside_.emplace_back(preprocessor.getIdentifierInfo(name), nullptr);
  }
  if (gcc.empty()) return;
  for (const char* name : {"__clang__", "__clang_major__", "__clang_minor__",
                           "__clang_patchlevel__", "__clang_version__", "__llvm__"}) {
    set_aside_.emplace_back(preprocessor.getIdentifierInfo(name), nullptr);
  }
  define("__GNUC__", gcc.getMajor());
  define("__GNUC_MINOR__", gcc.getMinor().value_or(0));
  define("__GNUC_PATCHLEVEL__", gcc.getSubminor().value_or(0));
  if (preprocessor.getLangOpts().CPlusPlus) define("__GNUG__", gcc.getMajor());
}

void CompilerGuise::FileChanged(clang::SourceLocation at, FileChangeReason reason,
                                clang::SrcMgr::CharacteristicKind kind,
                                clang::FileID /*previous*/) {
  const clang::SourceManager& sources = preprocessor_.getSourceManager();
  const clang::FileID file = sources.getFileID(at);
  const StringRef path = sources.getBufferName(at);
  const bool is_own = kind == clang::SrcMgr::C_User &&
                      file != preprocessor_.getPredefinesFileID() &&
                      !(source_.is_library_header && source_.is_library_header(path));
  if (std::exchange(is_in_own_file_, is_own) != is_own) swap_macros(at);
  if (!is_own || reason != EnterFile || !source_.on_compiler_test) return;
  const StringRef content = sources.getBufferData(file);
  if (content.contains("__clang") || content.contains("__GNU") || content.contains("__llvm__"))
    source_.on_compiler_test();
}

void CompilerGuise::swap_macros(clang::SourceLocation at) {
  for (auto& [name, other] : set_aside_) {
    clang::MacroInfo* next = std::exchange(other, preprocessor_.getMacroInfo(name));
    if (next) {
      preprocessor_.appendDefMacroDirective(name, next, at);
    } else if (other) {
      preprocessor_.appendMacroDirective(
          name, new (preprocessor_.getPreprocessorAllocator()) clang::UndefMacroDirective(at));
    }
  }
}

}  // namespace abiparity
