#include "drift/name_words.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <initializer_list>
#include <string>

#include "model/padding.hpp"

namespace abiparity {
namespace {

using Words = std::vector<std::string>;
using Vocabulary = std::initializer_list<llvm::StringRef>;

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
  return !member.is_padding() && (member.type.kind == TypeKind::Pointer || member.type.is_array() ||
                                  has_word(words_in_name(member.name),
                                           {"addr", "address", "ptr", "buf", "buffer", "data"}));
}

/// Whether one name is the other with its `word` replaced by one of `opposites`.
bool are_opposites(Words words, const Words& other, Vocabulary opposites) {
  if (words.size() != other.size()) return false;
  const auto [mine, theirs] = std::ranges::mismatch(words, other);
  if (mine == words.end() || !is_one_of(*theirs, opposites)) return false;
  *mine = *theirs;
  return words == other;
}

OwnSize own_size_of(const std::vector<Member>& members) {
  const auto stated = std::ranges::find(members, Purpose::StatedOwnSize, &Member::purpose);
  if (stated != members.end()) return {&*stated};
  // A bare `size` is as often that of a buffer. A record's own comes before all but its tag.
  bool in_preamble = true;
  for (const Member& member : members) {
    const Words words = words_in_name(member.name);
    const std::string name = llvm::join(words, "");
    if (is_plain_integer(member) && member.purpose != Purpose::StatedData) {
      if (is_one_of(name, {"argsz", "structsize", "structsz", "structlen", "cbsize", "sizeofstruct",
                           "selfsize"})) {
        return {&member};
      }
      const bool precedes_data = &member != &members.back() && points_at_data(*(&member + 1));
      if (in_preamble && !precedes_data && is_one_of(name, {"size", "sz"})) {
        // No record needs 64 bits for its own size; a file or a mapping does.
        return {&member, member.bit_size > 32};
      }
      if (&member == &members.front() && is_one_of(name, {"len", "length"}) &&
          llvm::none_of(members, points_at_data)) {
        return {&member, /*is_doubtful=*/true};
      }
    }
    in_preamble &= is_one_of(words.back(), {"type", "kind", "tag", "magic", "version", "revision",
                                            "flags", "op", "cmd"});
  }
  if (members.empty() || !members.front().type.is_aggregate()) return {};
  const Member& header = members.front();
  return own_size_of(header.type.record ? header.type.record->members : header.members);
}

}  // namespace

bool names_an_end(llvm::StringRef name) {
  // __NR_ is the prefix of system call numbers, whatever words follow it.
  if (name.starts_with("__NR_")) return name.ends_with("_syscalls");
  const Words words = words_in_name(name);
  // FOO_GET_COUNT asks for a count.
  if (has_word(words, {"get", "set"}) && !name.starts_with("__") && words.back() != "max") {
    return false;
  }
  const llvm::StringRef last = words.back();
  return has_word(words, {"max", "maximum", "last", "num", "nr", "sentinel", "highest"}) ||
         is_one_of(last, {"count", "cnt", "end", "top", "total", "nbits", "limit"}) ||
         last.starts_with("max") || last.ends_with("max") || name.starts_with("NSIG");
}

bool is_private_name(llvm::StringRef name) {
  return name.starts_with("__") || name.starts_with("NSIG");
}

bool has_counterpart(const Constant& constant, llvm::ArrayRef<const Constant*> others) {
  const Words words = words_in_name(constant.name);
  const auto is_counterpart = [&](const Constant* other) {
    const Words theirs = words_in_name(other->name);
    return are_opposites(words, theirs, {"min", "first", "sum", "avg", "mean"}) ||
           (has_word(words, {"last"}) &&
            are_opposites(words, theirs, {"next", "prev", "previous", "middle", "current"})) ||
           (has_word(words, {"max"}) && are_opposites(words, theirs, {"low", "medium", "half"})) ||
           (has_word(words, {"num", "nr"}) &&
            are_opposites(words, theirs,
                          {"str", "string", "text", "name", "alpha", "bool", "caps"}));
  };
  // FOO_FIRST = FOO_A is no entry of its own.
  return llvm::any_of(others, [&](const Constant* other) {
    return is_counterpart(other) && llvm::none_of(others, [&](const Constant* it) {
             return it->name != other->name && it->value == other->value &&
                    (other->is_enumerator || it->name == other->definition);
           });
  });
}

bool names_the_end_of(const Constant& constant, llvm::ArrayRef<const Constant*> entries) {
  Words words = words_in_name(constant.name);
  if (words.size() > 1 && words.back() == "shift") words.pop_back();
  const auto is_end = [](llvm::StringRef word) {
    return is_one_of(word, {"last", "num", "nr", "count", "cnt", "nbits", "sentinel"}) ||
           word.ends_with("max");
  };
  const auto end = llvm::find_if(words, is_end);
  if (end == words.end()) return false;
  // In a list of properties, NIC_ATTR_MAX_QP and NIC_ATTR_QUEUE_NUM are two more.
  const auto property = llvm::find_if(words, [](llvm::StringRef word) {
    return is_one_of(word, {"attr", "param", "cap", "caps", "prop", "info", "query", "opt", "cfg"});
  });
  if (property < end &&
      (!is_end(words.back()) || (property + 1 < end && !llvm::StringRef(*end).ends_with("max"))))
    return false;

  const auto count_in_entries = [&](llvm::StringRef own) {
    const auto is_own = [&](llvm::StringRef word) { return word.rtrim('s') == own.rtrim('s'); };
    return static_cast<std::size_t>(llvm::count_if(entries, [&](const Constant* entry) {
      const bool has_tag = !llvm::StringRef(entry->enumeration).contains('{');
      return llvm::any_of(
          words_in_name(entry->name + "_" + (has_tag ? bare_name(entry->enumeration) : "")),
          is_own);
    }));
  };
  // COLOUR_MAX after RED and GREEN stands outside the names of its list.
  if (constant.is_enumerator && words.size() == 2 &&
      is_one_of(words[1], {"max", "count", "last"}) && count_in_entries(words[0]) == 0) {
    return true;
  }
  return llvm::all_of(words, [&](llvm::StringRef word) {
    return is_end(word) || 2 * count_in_entries(word) > entries.size() ||
           is_one_of(word, {"of", "id", "ids", "states", "groups", "ops", "types", "entries",
                            "values", "cmds", "commands", "attrs", "modes", "codes", "kinds"});
  });
}

bool may_name_an_end(llvm::StringRef name) {
  return is_one_of(words_in_name(name).back(), {"size", "len", "length"});
}

bool names_reserved_bits(llvm::StringRef name) {
  Words words = words_in_name(name);
  if (words.size() > 1 && is_one_of(words.back(), {"mask", "bits", "flags"})) words.pop_back();
  return is_one_of(words.back(), {"reserved", "rsvd", "resv", "unused", "mbz"});
}

bool names_a_flag_set(llvm::StringRef name) {
  return has_word(words_in_name(name),
                  {"all", "mask", "flags", "supported", "valid", "known", "features", "caps",
                   "bits", "events", "ioctls", "modes", "options"});
}

bool names_a_version(llvm::StringRef name) {
  const Words words = words_in_name(name);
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

OwnSize own_size_of(const Record& record) { return own_size_of(record.members); }

}  // namespace abiparity
