#include "read/headers/changed_names.hpp"

#include <llvm/ADT/SetVector.h>

#include <set>

#include "input/include_scan.hpp"
#include "lex/outline.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

/// Every directive but #define.
std::vector<std::string_view> frame_of(const Outline& outline) {
  std::vector<std::string_view> frame;
  const Tokens& tokens = outline.tokens();
  for (const Directive& line : tokens.directives()) {
    if (line.name != "define") frame.push_back(tokens.text_of(line));
  }
  return frame;
}

void add_all(const Outline& outline, llvm::StringSet<>& names) {
  for (const Definition& it : outline.definitions()) names.insert(it.names.begin(), it.names.end());
}

/// Adds what the file defines from those names, however indirectly.
void spread(const Outline& outline, llvm::SetVector<StringRef> used, llvm::StringSet<>& names) {
  for (std::size_t next = 0; next < used.size(); ++next) {
    if (outline.tests(used[next])) return add_all(outline, names);
    for (const Definition* it : outline.mentioning(used[next])) {
      used.insert(it->names.begin(), it->names.end());
      names.insert(it->names.begin(), it->names.end());
    }
  }
}

}  // namespace

void add_changed_names(StringRef before, StringRef after, llvm::StringSet<>& names) {
  const Outline old(before);
  const Outline now(after);
  const bool has_same_frame = frame_of(old) == frame_of(now);
  for (const auto& [one, other] : {std::pair(&old, &now), std::pair(&now, &old)}) {
    if (!has_same_frame) add_all(*one, names);
    // A definition that moves to another branch has changed too.
    const auto key_of = [](const Outline& outline, const Definition& it) {
      const Tokens& tokens = outline.tokens();
      std::size_t branch = 0;
      for (const Directive& line : tokens.directives()) {
        if (line.begin > it.begin) break;
        branch += std::size_t{line.name != "define"};
      }
      return std::pair(branch, tokens.text_of(it));
    };
    std::set<std::pair<std::size_t, std::string_view>> kept;
    for (const Definition& it : other->definitions()) kept.insert(key_of(*other, it));
    llvm::SetVector<StringRef> changed;
    for (const Definition& it : one->definitions()) {
      if (!kept.contains(key_of(*one, it))) changed.insert(it.names.begin(), it.names.end());
    }
    spread(*one, std::move(changed), names);
  }
}

bool follow_names(StringRef text, const llvm::StringSet<>& names, llvm::StringSet<>& more) {
  if (!mentions(text, names)) return false;
  const Outline outline(text);
  llvm::SetVector<StringRef> used;
  for (std::size_t at = 0; at < outline.tokens().size(); ++at) {
    const StringRef word = outline.tokens()[at].text;
    if (names.contains(word)) used.insert(word);
  }
  used.remove_if(
      [&](StringRef it) { return !outline.tests(it) && outline.mentioning(it).empty(); });
  const bool uses_any =
      llvm::any_of(used, [&](StringRef it) { return !outline.defines(it) || outline.tests(it); });
  if (uses_any) spread(outline, std::move(used), more);
  return uses_any;
}

}  // namespace abiparity
