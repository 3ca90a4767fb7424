#include "drift/name_words.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <initializer_list>
#include <string>

#include "model/layout.hpp"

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
  return !is_unused_space(member) &&
         (member.type.kind == TypeKind::Pointer || member.type.is_array() ||
          has_word(words_of(member.name), {"addr", "address", "ptr", "buf", "buffer", "data"}));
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
      const bool precedes_data = &member != &members.back() && points_at_data(*(&member + 1));
      if (in_preamble && !precedes_data && is_one_of(name, {"size", "sz"})) return &member;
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
  // FOO_GET_COUNT asks for a count.
  if (has_word(words, {"get", "set"}) && !name.starts_with("__") && words.back() != "max") {
    return false;
  }
  const llvm::StringRef last = words.back();
  return has_word(words, {"max", "maximum", "last", "num", "nr", "sentinel", "highest"}) ||
         is_one_of(last, {"count", "cnt", "end", "top", "total", "nbits", "limit"}) ||
         last.starts_with("max") || last.ends_with("max") || name.starts_with("NSIG");
}

bool may_name_an_end(llvm::StringRef name) {
  return is_one_of(words_of(name).back(), {"size", "len", "length"});
}

bool names_reserved_bits(llvm::StringRef name) {
  return has_word(words_of(name), {"reserved", "rsvd", "resv", "unused", "mbz"});
}

bool names_a_flag_set(llvm::StringRef name) {
  return has_word(words_of(name),
                  {"all", "mask", "flags", "supported", "valid", "known", "features", "caps",
                   "bits", "events", "ioctls", "modes", "options"});
}

bool names_a_version(llvm::StringRef name) {
  const Words words = words_of(name);
  // FOO_ATTR_VERSION and FOO_GET_VERSION ask for a version, and FOO_VERSION_SHIFT finds one.
  if (has_word(words, {"attr", "get", "set", "cmd", "param", "cap", "reg", "offset", "shift",
                       "mask", "size", "len"})) {
    return false;
  }
  if (has_word(words, {"version", "subversion", "revision", "patchlevel", "sublevel"})) return true;
  // A bare FOO_MINOR is as often a device number.
  return words.back() == "ver" || (is_one_of(words.back(), {"major", "minor", "patch"}) &&
                                   has_word(words, {"abi", "api", "ver", "proto", "protocol"}));
}

std::string stem_of(llvm::StringRef record_name) {
  if (!record_name.consume_front("struct ")) record_name.consume_front("union ");
  if (!record_name.consume_back("_t")) record_name.consume_back("_s");
  return record_name.trim('_').lower();
}

const Member* own_size_member(const Record& record) { return own_size_member(record.members); }

}  // namespace abiparity
