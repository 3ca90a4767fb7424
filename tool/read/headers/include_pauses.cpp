#include "read/headers/include_pauses.hpp"

namespace abiparity {

bool IncludePauses::pass_over(clang::FileEntryRef file) {
  const bool is_between_declarations =
      braces_ == 0 &&
      llvm::is_contained({clang::tok::semi, clang::tok::r_brace, clang::tok::eof}, last_);
  if (!is_between_declarations || !is_wanted || !is_wanted(file)) return false;
  auto& lexer = static_cast<clang::Lexer&>(*preprocessor_.getCurrentLexer());
  lexer.seek(lexer.getBuffer().size(), /*IsAtStartOfLine=*/true);
  passed_over_ = file;
  return owes_end_ = true;
}

void IncludePauses::after_file(clang::SourceLocation resumes_at, bool has_no_directive) {
  if (!std::exchange(owes_end_, false) && !has_no_directive) return;
  end_.startToken();
  end_.setKind(clang::tok::eof);
  end_.setLocation(resumes_at);
  preprocessor_.EnterTokenStream(end_, /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
}

clang::OptionalFileEntryRef IncludePauses::take_pause() {
  // Clang enters a file only from another file, and not from the stream that held the end.
  while (passed_over_ && !preprocessor_.getCurrentLexer()) preprocessor_.RemoveTopOfLexerStack();
  return std::exchange(passed_over_, std::nullopt);
}

}  // namespace abiparity
