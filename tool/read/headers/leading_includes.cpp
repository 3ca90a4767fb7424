#include "read/headers/leading_includes.hpp"

#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

#include "lex/tokens.hpp"

namespace abiparity {
namespace {

using Words = llvm::SmallVector<llvm::StringRef, 12>;

class DirectiveScanner {
 public:
  explicit DirectiveScanner(const std::string& content)
      : lexer_({}, raw_lexer_options(), content.data(), content.data(),
               content.data() + content.size()) {
    lexer_.LexFromRawLexer(token_);
  }

  /// The tokens after the next line's '#'. None, if that line is no directive.
  Words next() {
    Words words;
    if (token_.isNot(clang::tok::hash)) return words;
    for (lexer_.LexFromRawLexer(token_); !token_.isAtStartOfLine() && token_.isNot(clang::tok::eof);
         lexer_.LexFromRawLexer(token_)) {
      words.emplace_back(lexer_.getBufferLocation() - token_.getLength(), token_.getLength());
    }
    return words;
  }

  bool is_at_end() const { return token_.is(clang::tok::eof); }

 private:
  clang::Lexer lexer_;
  clang::Token token_{};
};

}  // namespace

LeadingIncludes scan_leading_includes(const std::string& content) {
  LeadingIncludes leading;
  DirectiveScanner scanner(content);
  Words words = scanner.next();
  if (words == Words{"pragma", "once"}) {
    leading.is_pragma_once = true;
    words = scanner.next();
  } else if (words.size() == 2 && words[0] == "ifndef") {
    const Words definition = scanner.next();
    if (definition.size() < 2 || definition[0] != "define" || definition[1] != words[1]) return {};
    leading.guard = words[1];
    leading.guard_has_value = definition.size() > 2;
    words = scanner.next();
  }
  for (; words.size() > 1 && words[0] == "include"; words = scanner.next()) {
    if (words[1] != "<" && !words[1].starts_with("\"")) break;
    leading.names.push_back(llvm::join(llvm::drop_begin(words), ""));
    leading.is_wrapper = leading.guard.empty() && !leading.is_pragma_once && scanner.is_at_end();
  }
  return leading;
}

}  // namespace abiparity
