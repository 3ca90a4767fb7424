#include "input/include_scan.hpp"

#include <clang/Basic/CharInfo.h>
#include <clang/Lex/DependencyDirectivesScanner.h>

#include <cstring>
#include <optional>

namespace abiparity {
namespace {

namespace scan = clang::dependency_directives_scan;

/// The scanner drops #embed.
bool embeds(llvm::StringRef content) {
  for (const char* at = content.data(); (at = std::strstr(at, "embed")); ++at) {
    const llvm::StringRef before = content.take_front(at - content.data()).rtrim(" \t");
    if (before.ends_with("#") || before.ends_with("__has_")) return true;
  }
  return false;
}

/// From the start of `rest`, which runs to the end of a directive.
std::optional<IncludedName> name_at(llvm::StringRef rest) {
  const bool is_quoted = rest.starts_with('"');
  const std::size_t end = rest.find(is_quoted ? '"' : '>', 1);
  if ((!is_quoted && !rest.starts_with('<')) || end == llvm::StringRef::npos) return std::nullopt;
  const llvm::StringRef name = rest.slice(1, end);
  if (name.contains('\\')) return std::nullopt;
  return IncludedName{name.str(), is_quoted};
}

}  // namespace

IncludeScan scan_includes(llvm::StringRef content, bool with_macros) {
  IncludeScan found{.is_whole = !embeds(content)};
  llvm::SmallVector<scan::Token, 0> tokens;
  llvm::SmallVector<scan::Directive, 0> directives;
  if (clang::scanSourceForDependencyDirectives(content, tokens, directives))
    return {.is_whole = false};
  for (const scan::Directive& directive : directives) {
    const llvm::ArrayRef<scan::Token> words = directive.Tokens;
    const bool includes = llvm::is_contained(
        {scan::pp_include, scan::pp_include_next, scan::pp_import}, directive.Kind);
    const auto is_operator = [&](std::size_t at) {
      return content.substr(words[at].Offset).starts_with("__has_include");
    };
    // Another name for the operator. A directive's last token is its line's end.
    if (directive.Kind == scan::pp_define && words.size() == 5 && is_operator(3))
      found.is_whole = false;
    if (with_macros && directive.Kind == scan::pp_define && words.size() > 2)
      found.macros.emplace_back(content.substr(words[2].Offset, words[2].Length));
    for (std::size_t at = 0; at + 2 < words.size(); ++at) {
      const bool asks = words[at + 1].is(clang::tok::l_paren) && is_operator(at);
      if (!asks && (!includes || at > 0)) continue;
      // A stand-in for compilers that lack the operator.
      if (asks && at == 2 && directive.Kind == scan::pp_define) continue;
      auto name = name_at(content.slice(words[at + 2].Offset, words.back().getEnd()));
      found.is_whole &= name.has_value();
      if (name) found.includes.push_back(std::move(*name));
    }
  }
  return found;
}

bool mentions(llvm::StringRef content, const llvm::StringSet<>& identifiers) {
  // To search for a few is much faster than to split the text.
  const auto is_in_text = [&](llvm::StringRef word) {
    return memmem(content.data(), content.size(), word.data(), word.size());
  };
  if (identifiers.size() <= 8 && llvm::none_of(identifiers.keys(), is_in_text)) return false;
  const auto is_part = [](char c) {
    return !clang::isASCII(c) || clang::isAsciiIdentifierContinue(c, true);
  };
  for (content = content.drop_until(is_part); !content.empty();) {
    const llvm::StringRef word = content.take_while(is_part);
    if (identifiers.contains(word)) return true;
    content = content.drop_front(word.size()).drop_until(is_part);
  }
  return false;
}

}  // namespace abiparity
