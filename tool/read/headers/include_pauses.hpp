// Stops the parser at an #include between two declarations, so that the file can be entered by
// other means. The preprocessor has begun the file by then, so it is made to look empty, and the
// parser is given an end of input after it. If that falls within a declaration after all, the parse
// fails, and the header is read alone.

#pragma once

#include <clang/Lex/Preprocessor.h>

#include <functional>

namespace abiparity {

class IncludePauses {
 public:
  explicit IncludePauses(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  /// Whether to stop at this file. Unset: at none.
  std::function<bool(clang::FileEntryRef)> is_wanted;

  /// For every token that the preprocessor reads or makes.
  void see(const clang::Token& token) {
    // Only those that the parser gets are counted.
    if (std::exchange(seen_, preprocessor_.getTokenCount()) == seen_) return;
    last_ = token.getKind();
    braces_ += int{last_ == clang::tok::l_brace} - int{last_ == clang::tok::r_brace};
    if (last_ == clang::tok::eof) braces_ = 0;
  }

  /// For a file that a directive has just entered. True if it is passed over, and a pause follows.
  bool pass_over(clang::FileEntryRef file);
  /// For a file that has ended. One that no directive entered must not run on into an includer.
  void after_file(clang::SourceLocation resumes_at, bool has_no_directive);
  /// Once the parser is at an end of input: the file that was passed over, if this is a pause.
  clang::OptionalFileEntryRef take_pause();

 private:
  clang::Preprocessor& preprocessor_;
  unsigned seen_ = 0;
  clang::tok::TokenKind last_ = clang::tok::eof;
  int braces_ = 0;
  clang::OptionalFileEntryRef passed_over_;
  bool owes_end_ = false;
  clang::Token end_{};
};

}  // namespace abiparity
