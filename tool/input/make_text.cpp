#include "input/make_text.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

#include "input/doubts.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

/// What the '%' of a pattern stands for in a word.
std::optional<StringRef> stem_of(StringRef pattern, StringRef word) {
  if (!pattern.contains('%')) return pattern == word ? std::optional(StringRef()) : std::nullopt;
  const auto [prefix, suffix] = pattern.split('%');
  if (word.consume_front(prefix) && word.consume_back(suffix)) return word;
  return std::nullopt;
}

/// For the functions that change each word of their last argument alone.
std::optional<std::string> change_word(StringRef function, llvm::ArrayRef<std::string> given,
                                       StringRef word) {
  const std::size_t name = word.rfind('/') + 1;
  const std::size_t dot = word.substr(name).contains('.') ? word.rfind('.') : word.size();
  if (function == "strip" || function == "sort") return word.str();
  if (function == "addprefix") return given[0] + word.str();
  if (function == "addsuffix") return word.str() + given[0];
  if (function == "dir") return name == 0 ? "./" : word.take_front(name).str();
  if (function == "notdir") return word.substr(name).str();
  if (function == "basename") return word.take_front(dot).str();
  if (function == "suffix") return word.substr(dot).str();
  if (function == "patsubst") {
    const std::optional<StringRef> stem = stem_of(StringRef(given[0]).trim(), word);
    const StringRef to = given[1];
    if (!stem || !to.contains('%')) return (stem ? to : word).str();
    return (to.split('%').first + *stem + to.split('%').second).str();
  }
  if (!function.starts_with("filter")) return std::nullopt;
  const bool matches = llvm::any_of(
      words_in(given[0]), [&](StringRef pattern) { return stem_of(pattern, word).has_value(); });
  return matches == (function == "filter") ? word.str() : "";
}

/// A word that may not be there gives words that may not be.
std::string change_words(StringRef function, llvm::ArrayRef<std::string> given) {
  std::vector<std::string> changed;
  for (const StringRef word : words_in(given.back())) {
    std::string made = has_unknown(word)
                           ? word.str()
                           : change_word(function, given, without_doubts(word)).value_or("");
    if (has_doubt(word) && !has_unknown(word)) made = possible_words(made, doubt_in(word));
    if (!made.empty()) changed.push_back(std::move(made));
  }
  if (function != "sort") return llvm::join(changed, " ");
  const std::set<std::string> sorted(changed.begin(), changed.end());
  return llvm::join(sorted, " ");
}

std::string pick_words(StringRef function, llvm::ArrayRef<std::string> given) {
  const auto words = words_in(given.back());
  if (function == "words") return std::to_string(words.size());
  std::size_t first = function == "lastword" ? words.size() : 1;
  if (function.starts_with("word")) llvm::to_integer(StringRef(given[0]).trim(), first, 10);
  std::size_t last = first;
  if (function == "wordlist") llvm::to_integer(StringRef(given[1]).trim(), last, 10);
  last = std::min(last, words.size());
  if (first == 0 || first > last) return "";
  return llvm::join(llvm::ArrayRef(words).slice(first - 1, last - first + 1), " ");
}

}  // namespace

llvm::SmallVector<StringRef> words_in(StringRef line) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(line, words);
  return words;
}

std::size_t find_outside_brackets(StringRef line, StringRef wanted) {
  int depth = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (depth == 0 && wanted.contains(line[i])) return i;
    if (line[i] == '(' || line[i] == '{') ++depth;
    if (line[i] == ')' || line[i] == '}') --depth;
  }
  return StringRef::npos;
}

std::vector<StringRef> split_arguments(StringRef list, std::size_t most) {
  std::vector<StringRef> arguments;
  for (std::size_t comma = 0; arguments.size() + 1 < most &&
                              (comma = find_outside_brackets(list, ",")) != StringRef::npos;) {
    arguments.push_back(list.take_front(comma));
    list = list.drop_front(comma + 1);
  }
  arguments.push_back(list);
  return arguments;
}

std::string replace_text(StringRef from, StringRef to, StringRef source) {
  if (from.empty()) return source.str();
  llvm::SmallVector<StringRef> parts;
  source.split(parts, from);
  return llvm::join(parts, to);
}

std::size_t text_function_arity(StringRef function) {
  if (llvm::is_contained({"subst", "patsubst", "wordlist"}, function)) return 3;
  if (llvm::is_contained({"addprefix", "addsuffix", "filter", "filter-out", "findstring", "word"},
                         function)) {
    return 2;
  }
  return std::size_t{llvm::is_contained(
      {"strip", "sort", "dir", "notdir", "basename", "suffix", "words", "firstword", "lastword"},
      function)};
}

std::string call_text_function(StringRef function, std::vector<std::string> arguments) {
  arguments.resize(text_function_arity(function));
  const bool goes_by_word = change_word(function, arguments, "").has_value();
  for (const std::string& argument : llvm::ArrayRef(arguments).drop_back(goes_by_word ? 1 : 0)) {
    if (has_doubt(argument)) return unknown_text(doubt_in(argument));
  }
  if (goes_by_word) return change_words(function, arguments);
  if (function == "subst") return replace_text(arguments[0], arguments[1], arguments[2]);
  if (function == "findstring")
    return StringRef(arguments[1]).contains(arguments[0]) ? arguments[0] : "";
  return pick_words(function, arguments);
}

}  // namespace abiparity
