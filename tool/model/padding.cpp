#include "model/padding.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <cstring>

namespace abiparity {
namespace {

using llvm::StringRef;

/// No one names data like this.
bool is_jargon(StringRef word) {
  return llvm::is_contained(
      {"resv", "rsv", "rsvd", "rsrv", "rsrvd", "mbz", "filler", "pad", "padding"}, word);
}

/// These also describe things: spare disks, reserved blocks.
bool is_adjective(StringRef word) {
  return llvm::is_contained({"reserved", "reserve", "unused", "spare", "dummy"}, word);
}

bool is_padding_word(StringRef word) { return is_jargon(word) || is_adjective(word); }

bool names_a_quantity(StringRef word) {
  const bool is_plural =
      word.size() > 3 && word.ends_with("s") && !word.ends_with("ss") && !word.ends_with("us");
  return is_plural ||
         llvm::is_contained({"n", "nr", "num", "count", "total", "max", "min", "size", "space",
                             "mem", "memory", "byte", "page", "block", "is", "has"},
                            word);
}

/// Most names are dismissed here, without being split.
bool may_be_padding(StringRef name) {
  for (std::size_t at = 0; at + 3 <= name.size(); ++at) {
    const char start[] = {llvm::toLower(name[at]), llvm::toLower(name[at + 1]),
                          llvm::toLower(name[at + 2])};
    static constexpr char starts[][4] = {"pad", "res", "rsv", "rsr", "unu", "spa",
                                         "fil", "dum", "mbz", "ali", "fut"};
    for (const char* known : starts) {
      if (std::memcmp(known, start, sizeof start) == 0) return true;
    }
  }
  return false;
}

/// Whether most of the other members start with the same word, as in st_dev, st_ino, st_pad.
bool shares_prefix(const Member& member, StringRef prefix, const std::vector<Member>& all) {
  const auto count = llvm::count_if(all, [&](const Member& other) {
    return &other != &member &&
           StringRef(other.name).ltrim('_').starts_with_insensitive((prefix + "_").str());
  });
  return 2 * count >= std::ssize(all) - 1 && count > 0;
}

Purpose purpose_of(const Member& member, const std::vector<Member>& all) {
  const StringRef name = member.name;
  if (member.is_base || !may_be_padding(name)) return Purpose::Data;
  std::vector<std::string> words = words_in_name(name);
  for (std::string& word : words) word.resize(StringRef(word).take_until(llvm::isDigit).size());
  std::erase(words, "");
  if (words.empty()) return Purpose::Data;
  const StringRef first = words.front();
  const StringRef last = words.back();
  const bool is_private = name.starts_with("_") || name.contains("__");
  const bool is_array = member.type.is_array();
  const bool is_numbered = llvm::isDigit(name.back());

  if (llvm::all_of(words, is_padding_word)) return Purpose::Padding;
  // The C library's `__ss_align` and the like only force an alignment.
  if (last == "align" && name.starts_with("_")) return Purpose::Padding;
  // `res` is as often a result.
  if (words.size() == 1 && (first == "res" || first == "future")) {
    if (is_private || (member.is_bit_field && is_numbered)) return Purpose::Padding;
    return is_array ? Purpose::DoubtfulPadding : Purpose::Data;
  }
  if (is_padding_word(first)) {
    // reserved_at_8, pad_to_size, reserved_b; but not spare_disks or pad_index.
    const StringRef next = words[1];
    if (llvm::is_contained({"at", "for", "to"}, next) || (next.size() == 1 && next < "g"))
      return Purpose::Padding;
    if (next == "bits" || next == "bytes" || next == "char") {
      if (is_array || member.is_bit_field || is_private) return Purpose::Padding;
    }
    return is_array && !names_a_quantity(next) ? Purpose::DoubtfulPadding : Purpose::Data;
  }
  if (!is_padding_word(last)) return Purpose::Data;
  if (is_private) return Purpose::Padding;
  if (names_a_quantity(words[words.size() - 2]))
    return is_jargon(last) ? Purpose::DoubtfulPadding : Purpose::Data;
  const bool has_prefix = shares_prefix(member, first, all);
  if (is_numbered || is_array)
    return has_prefix || is_jargon(last) ? Purpose::Padding : Purpose::DoubtfulPadding;
  if (is_jargon(last)) return has_prefix ? Purpose::Padding : Purpose::DoubtfulPadding;
  return has_prefix ? Purpose::DoubtfulPadding : Purpose::Data;
}

}  // namespace

void mark_padding(std::vector<Member>& members) {
  for (Member& member : members) member.purpose = purpose_of(member, members);
}

std::vector<std::string> words_in_name(std::string_view name) {
  std::vector<std::string> words(1);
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

}  // namespace abiparity
