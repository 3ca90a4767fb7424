#include "policy/comment_waivers.hpp"

#include <llvm/ADT/StringExtras.h>

#include "abi/rule_catalog.hpp"
#include "lex/tokens.hpp"
#include "policy/matching.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

constexpr StringRef kMarker = "abiparity:";
constexpr StringRef kLineEnds = "\r\n";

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
  using Flaw = fact::InvalidWaiver::Flaw;
  const Rule* known = find_rule(rule);
  if (known) waiver.rule = known->id;
  waiver.reason = reason.trim().str();
  if (verb != "waive" || rule.empty() || rule.contains(' ')) {
    waiver.flaw = {Flaw::Syntax};
  } else if (!known) {
    waiver.flaw = {Flaw::UnknownRule, rule.str()};
  } else if (waiver.reason.empty()) {
    waiver.flaw = {Flaw::NoReason};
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

  const Tokens tokens(content);
  std::vector<CommentWaiver> waivers;
  for (StringRef comment : tokens.comments()) {
    if (comment.starts_with("/*")) comment.consume_back("*/");
    // Prose may name the program too, so the marker has to begin a line of the comment.
    const std::size_t marker = comment.find(kMarker);
    if (marker == StringRef::npos) continue;
    if (!comment.slice(line_begin(comment, marker), marker).trim(" \t*/!<").empty()) continue;

    const std::size_t opening = comment.data() - content.data();
    const std::size_t offset = opening + marker;
    CommentWaiver& waiver = waivers.emplace_back();
    read_words(comment.substr(marker + kMarker.size()), waiver);
    waiver.location = location_at(file, offset);
    waiver.target_begin = tokens[tokens.index_at(line_begin(content, opening))].offset;
    waiver.target_end = content.find_first_of(kLineEnds, waiver.target_begin);
  }
  return waivers;
}

}  // namespace abiparity
