#include "drift/name_words.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <initializer_list>
#include <string>

namespace abiparity {
namespace {

using Words = std::vector<std::string>;
using Vocabulary = std::initializer_list<llvm::StringRef>;

/// Splits at underscores and at the humps of camel case; lower case, without the C++ scope.
Words words_of(llvm::StringRef name) {
  Words words(1);
  char previous = 0;
  for (const char c : name.substr(name.rfind(':') + 1)) {
    const bool starts_word = c == '_' || (llvm::isUpper(c) && llvm::isLower(previous));
    if (starts_word && !words.back().empty()) words.emplace_back();
    if (c != '_') words.back() += llvm::toLower(c);
    previous = c;
  }
  if (words.size() > 1 && words.back().empty()) words.pop_back();
  return words;
}

bool has_word(const Words& words, Vocabulary vocabulary) {
  return llvm::any_of(words,
                      [&](llvm::StringRef word) { return llvm::is_contained(vocabulary, word); });
}

bool is_one_of(llvm::StringRef word, Vocabulary vocabulary) {
  return llvm::is_contained(vocabulary, word);
}

bool is_plain_integer(const Member& member) {
  return member.type.kind == TypeKind::Integer && !member.type.is_array();
}

bool points_at_data(const Member& member) {
  return member.type.kind == TypeKind::Pointer || member.type.is_array() ||
         has_word(words_of(member.name), {"addr", "address", "ptr", "buf", "buffer", "data"});
}

const Member* own_size_member(const std::vector<Member>& members) {
  // A bare `size` is as often that of a buffer. A record's own comes before all but its tag.
  bool in_preamble = true;
  for (const Member& member : members) {
    const Words words = words_of(member.name);
    const std::string name = llvm::join(words, "");
    if (is_plain_integer(member)) {
      if (is_one_of(name, {"argsz", "structsize", "structsz", "structlen", "cbsize", "sizeofstruct",
                           "selfsize"})) {
        return &member;
      }
      if (in_preamble && is_one_of(name, {"size", "sz"})) return &member;
      if (&member == &members.front() && is_one_of(name, {"len", "length"}) &&
          llvm::none_of(members, points_at_data)) {
        return &member;
      }
    }
    in_preamble &= is_one_of(words.back(), {"type", "kind", "tag", "magic", "version", "revision",
                                            "flags", "op", "cmd"});
  }
  if (members.empty() || !members.front().type.is_aggregate()) return nullptr;
  const Member& header = members.front();
  return own_size_member(header.type.record ? header.type.record->members : header.members);
}

}  // namespace

bool names_an_end(llvm::StringRef name) {
  // __NR_ is the prefix of system call numbers, whatever words follow it.
  if (name.starts_with("__NR_")) return name.ends_with("_syscalls");
  const Words words = words_of(name);
  return has_word(words, {"max", "maximum", "last", "count", "cnt", "num", "nr", "end", "top",
                          "sentinel", "highest", "total", "nbits", "limit"}) ||
         llvm::StringRef(words.back()).starts_with("max") ||
         llvm::StringRef(words.back()).ends_with("max");
}

bool names_a_flag_set(llvm::StringRef name) {
  return has_word(words_of(name), {"all", "mask", "flags", "supported", "valid", "features"});
}

bool names_a_version(llvm::StringRef name) {
  const Words words = words_of(name);
  // FOO_ATTR_VERSION and FOO_GET_VERSION are numbers that ask for a version.
  if (has_word(words, {"attr", "get", "set", "cmd", "param", "cap", "reg", "offset"})) return false;
  return has_word(words, {"version", "revision", "patchlevel", "sublevel"}) ||
         is_one_of(words.back(), {"minor", "ver"});
}

const Member* own_size_member(const Record& record) { return own_size_member(record.members); }

std::vector<llvm::StringRef> identifiers_in(llvm::StringRef source) {
  const auto is_word = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  std::vector<llvm::StringRef> identifiers;
  while (!(source = source.drop_until(is_word)).empty()) {
    const llvm::StringRef word = source.take_while(is_word);
    if (!llvm::isDigit(word.front())) identifiers.push_back(word);
    source = source.drop_front(word.size());
  }
  return identifiers;
}

}  // namespace abiparity
