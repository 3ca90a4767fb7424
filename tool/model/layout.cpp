#include "model/layout.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <algorithm>

namespace abiparity {
namespace {

std::string own_name(const Member& member) {
  if (!member.name.empty()) return member.name;
  return "{" + (member.members.empty() ? "" : own_name(member.members.front())) + "}";
}

struct Flattener {
  std::vector<Field> fields;
  /// C++ bases and empty anonymous members can share a name.
  llvm::StringMap<unsigned> uses;

  void add(const std::vector<Member>& members, const Member* parent, bool is_union,
           const std::string& prefix) {
    std::uint64_t next_bit = parent ? parent->bit_offset : 0;
    for (const Member& member : members) {
      std::string path = prefix + own_name(member);
      if (member.is_base || member.name.empty()) {
        if (const unsigned count = ++uses[path]; count > 1) path += "#" + std::to_string(count);
      }
      fields.push_back({path, &member, parent, next_bit, is_union});
      if (!is_union) next_bit = std::max(next_bit, member.bit_end());
      if (member.is_inline_aggregate()) {
        add(member.members, &member, member.type.kind == TypeKind::Union,
            member.name.empty() ? prefix : path + ".");
      }
    }
  }
};

void cover(const std::vector<Member>& members, std::vector<BitRange>& covered) {
  for (const Member& member : members) {
    if (!member.is_inline_aggregate() || member.type.is_flexible()) {
      covered.push_back({member.bit_offset, member.bit_end()});
      continue;
    }
    cover(member.members, covered);
    // The first element of an array stands for all.
    if (member.type.is_array()) {
      covered.push_back({member.bit_offset + member.type.element_bits, member.bit_end()});
    }
  }
}

std::string describe_bit(std::uint64_t bit, bool with_bits) {
  return std::to_string(bit / 8) + (with_bits ? ":" + std::to_string(bit % 8) : "");
}

}  // namespace

std::vector<Field> flatten(const Record& record) {
  Flattener flattener;
  flattener.fields.reserve(record.members.size());
  flattener.add(record.members, nullptr, record.is_union, "");
  return std::move(flattener.fields);
}

std::vector<BitRange> holes(const Record& record) {
  std::vector<BitRange> covered;
  cover(record.members, covered);
  covered.push_back({record.size * 8, record.size * 8});
  std::ranges::sort(covered, {}, &BitRange::begin);

  std::vector<BitRange> result;
  std::uint64_t reached = 0;
  for (const BitRange& range : covered) {
    if (range.begin > reached) result.push_back({reached, range.begin});
    reached = std::max(reached, range.end);
  }
  return result;
}

bool is_padding_name(std::string_view name) {
  static constexpr llvm::StringRef words[] = {"pad",   "padding", "reserved", "reserve", "resv",
                                              "rsv",   "rsvd",    "rsrv",     "rsrvd",   "unused",
                                              "spare", "filler",  "dummy",    "mbz"};
  const std::string lower = llvm::StringRef(name).lower();
  // Whole words only: "keypad" and "pad_index" hold data, "sin_pad2" and "reserved_at_8" do not.
  llvm::SmallVector<llvm::StringRef, 4> parts;
  llvm::SplitString(llvm::StringRef(lower).substr(lower.rfind('.') + 1), parts, "_0123456789");
  if (parts.empty()) return false;
  if (llvm::is_contained(words, parts.back())) return true;
  // The C library's `__ss_align` and the like only force an alignment.
  if (parts.back() == "align" && lower[lower.rfind('.') + 1] == '_') return true;
  return parts.size() > 1 && llvm::is_contained(words, parts[0]) &&
         llvm::is_contained({"at", "for", "to", "bits", "bytes", "a", "b", "c"}, parts[1]);
}

std::string describe_range(BitRange range) {
  const bool with_bits = range.begin % 8 != 0 || range.end % 8 != 0;
  return describe_bit(range.begin, with_bits) + ".." + describe_bit(range.end, with_bits);
}

}  // namespace abiparity
