#include "fix/change_edits.hpp"

#include <llvm/ADT/STLExtras.h>

#include "drift/name_words.hpp"
#include "fix/pending_edits.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;
using Splices = std::vector<Splice>;

/// A declaration in one version of its header.
struct WrittenVersion {
  explicit WrittenVersion(const Location& at)
      : tokens(at.source->content), name(tokens.index_at(at.offset)) {}

  /// The members or enumerators between the brace at `open` and its partner, each without the ';'
  /// or ',' after it. None if a directive stands among them.
  std::vector<TokenRange> entries(std::size_t open, std::string_view separator) const {
    const std::size_t close = tokens[open].text == "{" ? tokens.closing(open) : open;
    std::vector<TokenRange> found;
    for (std::size_t begin = open + 1, at = begin; at <= close && close < tokens.size(); ++at) {
      if (tokens[at].in_directive) return {};
      if (tokens[at].text == "{" || tokens[at].text == "(") at = tokens.closing(at);
      if (at != close && tokens[at].text != separator) continue;
      if (at > begin) found.push_back({begin, at});
      begin = at + 1;
    }
    return found;
  }

  std::size_t brace_before() const {
    std::size_t at = name;
    while (at > 0 && tokens[at].text != "{") --at;
    return at;
  }

  std::string words_of(TokenRange range) const {
    std::string words;
    for (std::size_t at = range.begin; at < range.end; ++at) words.append(tokens[at].text) += ' ';
    return words;
  }

  /// An entry with its separator; and if it has its lines to itself, with all of those.
  Splice removal_of(TokenRange entry) const {
    const Token& last = tokens[entry.end];
    const bool starts_line = tokens[entry.begin - 1].next_line != 0;
    const std::size_t begin = starts_line && last.next_line
                                  ? tokens.line_start(tokens[entry.begin].offset)
                                  : tokens[entry.begin - 1].end();
    return {begin, (starts_line && last.next_line ? last.next_line : last.end()) - begin, ""};
  }

  Tokens tokens;
  std::size_t name;
};

/// For a list that only gained entries: moves those that precede old ones behind the last of these.
Splices move_behind(const Both<const WrittenVersion*>& lists, const Both<std::size_t>& braces,
                    std::string_view separator) {
  const WrittenVersion& now = *lists.right;
  std::vector<TokenRange> old = lists.left->entries(braces.left, separator);
  // The end of a list stays at the end.
  while (separator == "," && !old.empty() &&
         names_an_end(lists.left->tokens[old.back().begin].text))
    old.pop_back();

  Splices splices;
  std::string moved;
  llvm::ArrayRef rest = old;
  for (const TokenRange entry : now.entries(braces.right, separator)) {
    if (rest.empty()) break;
    if (now.words_of(entry) != lists.left->words_of(rest.front())) {
      const Splice& removal = splices.emplace_back(now.removal_of(entry));
      moved += now.tokens.source().substr(removal.offset, removal.length);
      continue;
    }
    rest = rest.drop_front();
    if (!rest.empty() || moved.empty()) continue;
    const bool has_separator = now.tokens[entry.end].text == separator;
    const Token& last = now.tokens[entry.end - (has_separator ? 0 : 1)];
    if (!has_separator) splices.push_back({last.end(), 0, std::string(separator)});
    const std::size_t at = moved.ends_with('\n') && last.next_line ? last.next_line : last.end();
    if (splices.back().offset == at) {
      splices.back().text += moved;
    } else {
      splices.push_back({at, 0, moved});
    }
    return splices;
  }
  return {};
}

/// `struct x {...};` becomes the old definition, and after it `struct x_v2 {...};`.
Splices keep_both(const WrittenVersion& before, const WrittenVersion& now) {
  const auto end_of = [](const WrittenVersion& it) -> std::size_t {
    const bool is_alone = it.name >= 1 && it.tokens[it.name + 1].text == "{" &&
                          (it.name == 1 || it.tokens[it.name - 2].text != "typedef");
    std::size_t at = is_alone ? it.tokens.closing(it.name + 1) : it.tokens.size();
    while (at < it.tokens.size() && it.tokens[at].text != ";") ++at;
    return at < it.tokens.size() ? at + 1 : 0;
  };
  if (!end_of(before) || !end_of(now)) return {};
  const char* ending = StringRef(now.tokens.source()).contains("\r\n") ? "\r\n" : "\n";
  return {now.tokens.replace(
      {now.name, now.name + 1},
      text("{0}{1}{1}{2} {3}_v2", before.tokens.text_of({before.name, end_of(before)}), ending,
           now.tokens[now.name - 1].text, now.tokens[now.name].text))};
}

/// The #define or the enumerator, from its name on.
std::optional<TokenRange> definition_of(const WrittenVersion& constant) {
  if (const Directive* line = constant.tokens.directive_of(constant.name))
    return {{constant.name, line->end}};
  for (const TokenRange entry : constant.entries(constant.brace_before(), ",")) {
    if (entry.begin == constant.name) return entry;
  }
  return {};
}

Splices restore(const WrittenVersion& before, const WrittenVersion& now) {
  const auto was = definition_of(before);
  const auto is = definition_of(now);
  if (!was || !is || before.words_of(*was) == now.words_of(*is)) return {};
  return {now.tokens.replace(*is, std::string(before.tokens.text_of(*was)))};
}

}  // namespace

std::vector<Cure> cures_to_try(const Finding& change) {
  const Occurrence& at = change.occurrences.front();
  const bool is_record = at.records.left && at.records.right;
  if (!is_record && !(at.constants.left && at.constants.right)) return {};
  const Both<Location> places =
      is_record ? Both<Location>{at.records.left->location, at.records.right->location}
                : Both<Location>{at.constants.left->location, at.constants.right->location};
  for (const Location& place : {places.left, places.right}) {
    if (place.source_line().empty() || place.in_macro || place.source->foreign) return {};
  }
  const WrittenVersion before(places.left);
  const WrittenVersion now(places.right);

  std::vector<Cure> cures;
  const auto add = [&](const Splices& splices, std::string summary) {
    if (splices.empty()) return;
    cures.push_back({std::move(summary)});
    for (const Splice& splice : splices)
      cures.back().edits.push_back(edit_of(places.right.source, splice));
  };
  if (is_record) {
    add(move_behind({&before, &now}, {before.name + 1, now.name + 1}, ";"),
        "add the new members after the old ones");
    add(keep_both(before, now),
        text("keep '{0}' as it was, and give the new layout a name, and calls, of its own",
             change.subject));
    return cures;
  }
  if (at.constants.right->is_enumerator) {
    add(move_behind({&before, &now}, {before.brace_before(), now.brace_before()}, ","),
        "add the new entries after the old ones");
  }
  add(restore(before, now),
      text("keep '{0}' as it was, and give the new value a name of its own", change.subject));
  return cures;
}

}  // namespace abiparity
