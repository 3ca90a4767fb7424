#include "policy/comment_waivers.hpp"

#include <llvm/ADT/StringExtras.h>

#include "abi/rule_catalog.hpp"
#include "policy/matching.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

constexpr StringRef kMarker = "abiparity:";
constexpr StringRef kLineEnds = "\r\n";

struct Lexed {
  std::vector<StringRef> comments;
  /// The file with its comments blanked out, line ends kept.
  std::string code;
};

/// The length of the literal that `rest` starts with. A lone quote, as in 1'000, is one byte.
std::size_t literal_length(StringRef rest) {
  for (std::size_t end = 1; end < rest.size() && !kLineEnds.contains(rest[end]); ++end) {
    if (rest[end] == rest[0]) return end + 1;
    if (rest[end] == '\\') ++end;
    if (rest[0] == '\'' && end > 4) break;
  }
  return 1;
}

Lexed lex(StringRef content) {
  Lexed lexed{.code = content.str()};
  for (std::size_t at = 0; at < content.size();) {
    const StringRef rest = content.substr(at);
    if (!rest.starts_with("//") && !rest.starts_with("/*")) {
      at += rest[0] == '"' || rest[0] == '\'' ? literal_length(rest) : 1;
      continue;
    }
    const bool is_block = rest[1] == '*';
    const std::size_t end = is_block ? rest.find("*/", 2) : rest.find_first_of(kLineEnds);
    lexed.comments.push_back(rest.slice(2, end));
    for (const char byte : rest.take_front(std::min(end, rest.size()) + (is_block ? 2 : 0))) {
      if (!kLineEnds.contains(byte)) lexed.code[at] = ' ';
      ++at;
    }
  }
  return lexed;
}

/// The comment's words on one line, less the stars that frame it.
std::string unwrapped(StringRef comment) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(comment, words);
  llvm::erase(words, "*");
  return llvm::join(words, " ");
}

void read_words(StringRef after_marker, CommentWaiver& waiver) {
  const std::string words = unwrapped(after_marker);
  const auto [head, reason] = StringRef(words).split(':');
  const auto [verb, rule] = head.trim().split(' ');
  waiver.rule = rule.str();
  waiver.reason = reason.trim().str();
  if (verb != "waive" || rule.empty() || rule.contains(' ')) {
    waiver.problem = "it must read 'abiparity: waive RULE: REASON'";
  } else if (!find_rule(waiver.rule)) {
    waiver.problem = describe_unknown_rule(rule);
  } else if (waiver.reason.empty()) {
    waiver.problem = "a waiver needs a reason, after the rule and a colon";
  }
}

std::size_t line_begin(StringRef code, std::size_t offset) {
  return code.take_front(offset).find_last_of(kLineEnds) + 1;
}

}  // namespace

bool CommentWaiver::targets(const Location& declaration) const {
  // `drift` holds two versions of a file under one name.
  return declaration.source && declaration.offset >= target_begin &&
         declaration.offset < target_end && declaration.file() == location.file() &&
         declaration.source->content == location.source->content;
}

std::vector<CommentWaiver> find_comment_waivers(const std::shared_ptr<const SourceFile>& file) {
  const StringRef content = file->content;
  if (!content.contains(kMarker)) return {};

  const Lexed lexed = lex(content);
  const StringRef code = lexed.code;
  std::vector<CommentWaiver> waivers;
  for (const StringRef comment : lexed.comments) {
    // Prose may name the program too, so the marker has to begin a line of the comment.
    const std::size_t marker = comment.find(kMarker);
    if (marker == StringRef::npos) continue;
    if (!comment.slice(line_begin(comment, marker), marker).trim(" \t*/!<").empty()) continue;

    const std::size_t opening = comment.data() - content.data();
    const std::size_t offset = opening + marker;
    CommentWaiver& waiver = waivers.emplace_back();
    read_words(comment.substr(marker + kMarker.size()), waiver);
    waiver.location = location_at(file, offset);
    const std::size_t first_code =
        code.find_first_not_of(" \t\r\n\\\xEF\xBB\xBF", line_begin(code, opening));
    waiver.target_begin = first_code;
    waiver.target_end = code.find_first_of(kLineEnds, first_code);
  }
  return waivers;
}

}  // namespace abiparity
