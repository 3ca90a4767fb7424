#include "input/doubts.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace abiparity {
namespace {

using llvm::StringRef;

// A mark is one of the first two, the reason in hexadecimal, and the third.
constexpr char unknown_mark = '\1';
constexpr char possible_mark = '\2';
constexpr char mark_end = '\3';
constexpr StringRef mark_starts = "\1\2";
constexpr char inner_space = '\4';

}  // namespace

std::string unknown_text(StringRef reason) { return unknown_mark + llvm::toHex(reason) + mark_end; }

std::string possible_words(StringRef words, StringRef reason) {
  const std::string mark = possible_mark + llvm::toHex(reason) + mark_end;
  llvm::SmallVector<StringRef> parts;
  llvm::SplitString(words, parts);
  std::string result;
  for (const StringRef word : parts) {
    if (!result.empty()) result += ' ';
    if (word.front() != possible_mark) result += mark;
    result += word;
  }
  return result;
}

bool has_unknown(StringRef text) { return text.contains(unknown_mark); }

bool has_doubt(StringRef text) { return has_unknown(text) || text.contains(possible_mark); }

std::string doubt_in(StringRef text) {
  if (!has_doubt(text)) return "";
  std::string reason;
  const StringRef digits = text.substr(text.find_first_of(mark_starts) + 1).split(mark_end).first;
  return llvm::tryGetFromHex(digits, reason) && !reason.empty() ? reason : "a control character";
}

std::string without_doubts(StringRef text) {
  std::string plain;
  for (std::size_t start = 0; (start = text.find_first_of(mark_starts)) != StringRef::npos;) {
    plain += text.take_front(start);
    text = text.drop_front(start).split(mark_end).second;
  }
  return plain + text.str();
}

std::string as_one_word(StringRef path) {
  std::string word = path.str();
  std::ranges::replace(word, ' ', inner_space);
  return word;
}

std::string with_spaces(StringRef word) {
  std::string path = word.str();
  std::ranges::replace(path, inner_space, ' ');
  return path;
}

}  // namespace abiparity
