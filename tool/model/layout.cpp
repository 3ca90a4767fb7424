#include "model/layout.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <algorithm>
#include <cassert>

namespace abiparity {
namespace {

std::string own_name(const Member& member) {
  if (!member.name.empty()) return member.name;
  return "{" + (member.members.empty() ? "" : own_name(member.members.front())) + "}";
}

struct Flattener {
  llvm::function_ref<bool(const Field&, std::size_t)> should_open;
  std::vector<Field> fields;
  /// C++ bases and empty anonymous members can share a name.
  llvm::StringMap<unsigned> uses;

  /// `around` is the field that holds the contents, and `shown_at` the named record's member that
  /// they lie in, if they lie in one.
  void add(Contents contents, const Field& around, const std::string& prefix,
           const Member* shown_at) {
    std::uint64_t next_bit = around.begin;
    for (const Member& member : *contents.members) {
      Field field{.path = prefix + own_name(member),
                  .member = &member,
                  .parent = around.member,
                  .shown_at = shown_at ? shown_at : &member,
                  .begin = around.begin + member.bit_offset - contents.start,
                  .earliest_bit = next_bit,
                  .in_union = contents.is_union,
                  .under_union = contents.is_union || around.under_union,
                  .is_padding = around.is_padding || member.is_padding()};
      if (member.is_base || member.name.empty()) {
        const unsigned count = ++uses[field.path];
        if (count > 1) field.path += "#" + std::to_string(count);
      }
      if (!contents.is_union) next_bit = std::max(next_bit, field.end());
      field.is_open = member.type.is_aggregate() && should_open(field, fields.size());
      fields.push_back(field);
      if (!field.is_open) continue;
      add(contents_of(member), field, member.name.empty() ? prefix : field.path + ".",
          member.type.record ? field.shown_at : shown_at);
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

Contents contents_of(const Record& record) { return {&record.members, record.is_union, 0}; }

Contents contents_of(const Member& aggregate) {
  assert(aggregate.type.is_aggregate());
  if (aggregate.type.record) return contents_of(*aggregate.type.record);
  return {&aggregate.members, aggregate.type.kind == TypeKind::Union, aggregate.bit_offset};
}

std::vector<Field> flatten(Contents contents,
                           llvm::function_ref<bool(const Field&, std::size_t)> should_open) {
  Flattener flattener{should_open};
  flattener.fields.reserve(contents.members->size());
  flattener.add(contents, {}, "", nullptr);
  return std::move(flattener.fields);
}

std::vector<Field> flatten(const Record& record) {
  return flatten(contents_of(record),
                 [](const Field& field, std::size_t) { return !field.member->type.record; });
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

std::string describe_range(BitRange range) {
  const bool with_bits = range.begin % 8 != 0 || range.end % 8 != 0;
  return describe_bit(range.begin, with_bits) + ".." + describe_bit(range.end, with_bits);
}

}  // namespace abiparity
