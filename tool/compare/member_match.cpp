#include "compare/member_match.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>

#include <deque>
#include <unordered_map>

#include "compare/copied_members.hpp"

namespace abiparity {
namespace {

using Depth = MatchOptions::Depth;
using Fields = std::vector<MatchedField>;

/// Records that each hold two of the last have exponentially many paths. Past these bounds a
/// member of named type is compared as a whole.
constexpr std::size_t most_fields = 4096;
constexpr int most_rounds = 8;
/// A round opens one level, and bindings wrap a value in several.
constexpr int most_rounds_for_copies = 32;

/// The paths of one side that are opened or left closed against the rule, to meet the other side.
struct Exceptions {
  llvm::StringSet<> opened_records;
  llvm::StringSet<> closed_aggregates;
};

Fields list_fields(Contents contents, Depth depth, const Exceptions& exceptions) {
  const auto should_open = [&](const Field& field, std::size_t listed) {
    if (depth == Depth::Direct) return false;
    if (field.member->type.record) {
      return listed <= most_fields && exceptions.opened_records.contains(field.path);
    }
    return field.member->name.empty() ||
           (depth != Depth::Named && !exceptions.closed_aggregates.contains(field.path));
  };
  std::vector<Field> all = flatten(contents, should_open);
  Fields fields;
  fields.reserve(all.size());
  for (Field& field : all) {
    // An anonymous struct has no identity of its own once its members may change.
    const bool lists_anonymous = depth == Depth::Inline || depth == Depth::Copied;
    if (!lists_anonymous && field.is_open && field.member->name.empty()) continue;
    fields.push_back({std::move(field)});
  }
  return fields;
}

void link(MatchedField& left, MatchedField& right) {
  left.partner = &right;
  right.partner = &left;
}

void link_by_path(Fields& left, Fields& right, const MatchOptions& options) {
  llvm::DenseMap<llvm::StringRef, MatchedField*> by_path(right.size());
  for (MatchedField& field : right) by_path.try_emplace(field.path, &field);
  for (MatchedField& field : left) {
    if (options.depth == Depth::Edited && field.is_padding) continue;
    if (!options.rename) {
      MatchedField* other = by_path.lookup(field.path);
      if (other && !other->partner) link(field, *other);
      continue;
    }
    const std::string wanted = options.rename(field.path);
    const auto [first_path, last_path] = llvm::StringRef(wanted).split("..");
    MatchedField* first = by_path.lookup(first_path);
    MatchedField* last = last_path.empty() ? first : by_path.lookup(last_path);
    if (!first || !last) continue;
    link(field, *first);
    last->partner = &field;
    if (last != first) field.last_partner = last;
  }
}

/// Gives each left field that has no partner yet the first free right one that `fits`. Fields that
/// fit must have one `key`.
void link_rest(Fields& left, Fields& right, llvm::function_ref<std::size_t(const Field&)> key,
               llvm::function_ref<bool(const Field&, const Field&)> fits) {
  std::unordered_map<std::size_t, std::deque<MatchedField*>> free;
  for (MatchedField& field : right) {
    if (!field.partner) free[key(field)].push_back(&field);
  }
  for (MatchedField& field : left) {
    const auto alike = field.partner ? free.end() : free.find(key(field));
    if (alike == free.end()) continue;
    const auto other = llvm::find_if(alike->second, [&](const MatchedField* candidate) {
      return candidate->is_open == field.is_open && fits(field, *candidate);
    });
    if (other == alike->second.end()) continue;
    link(field, **other);
    alike->second.erase(other);
  }
}

void link_edited(Fields& left, Fields& right) {
  const auto name = [](const Field& it) { return std::hash<std::string>()(it.member->name); };
  const auto place = [](const Field& it) -> std::size_t {
    return llvm::hash_combine(it.begin, it.bits());
  };
  const auto same_name = [](const Field& a, const Field& b) {
    return !a.is_padding && a.member->name == b.member->name;
  };
  const auto same_place = [](const Field& a, const Field& b) {
    return !a.is_padding && a.range() == b.range();
  };
  link_rest(left, right, place,
            [&](auto& a, auto& b) { return same_name(a, b) && same_place(a, b); });
  // Before pairing by place, or two members that swap as they are wrapped would pass as renamed.
  link_rest(left, right, name, [&](auto& a, auto& b) { return same_name(a, b) && !b.is_padding; });
  link_rest(left, right, place, [&](const Field& a, const Field& b) {
    return same_place(a, b) && !b.is_padding && (a.bits() > 0 || b.member->type.is_array());
  });
  link_rest(left, right, place, [&](auto& a, auto& b) { return same_place(a, b) && a.bits() > 0; });
}

bool same_named_type(const Field& a, const Field& b) {
  const RecordPtr& left = a.member->type.record;
  const RecordPtr& right = b.member->type.record;
  return left && right && left->name == right->name;
}

/// Whether the members of the field's named type may be what the other side has in its place.
bool may_be_wrapper(const MatchedField& field, const Fields& others) {
  if (field.partner) {
    return field.partner->member->type.is_aggregate() && !same_named_type(field, *field.partner);
  }
  const auto is_candidate = [&](const MatchedField& other) {
    return !other.partner && other.holds_data() && other.overlaps(field);
  };
  const auto is_itself = [&](const MatchedField& other) {
    return is_candidate(other) && same_named_type(field, other);
  };
  return llvm::any_of(others, is_candidate) && llvm::none_of(others, is_itself);
}

/// Whether it added any.
bool add_exceptions(const Fields& fields, const Fields& others, Exceptions& exceptions) {
  bool added = false;
  for (const MatchedField& field : fields) {
    if (field.is_open && field.partner && !field.partner->member->type.is_aggregate()) {
      added |= exceptions.closed_aggregates.insert(field.path).second;
    } else if (field.holds_data() && field.member->type.record && may_be_wrapper(field, others)) {
      added |= exceptions.opened_records.insert(field.path).second;
    }
  }
  return added;
}

/// Asks for each record to be opened that is not compared by itself. Gives how many there are.
std::size_t open_unshared(const Fields& fields, bool is_left, Exceptions& exceptions) {
  std::size_t count = 0;
  for (const MatchedField& field : fields) {
    if (!field.holds_data() || !field.member->type.record) continue;
    const MatchedField* copy = is_left ? &field : field.partner;
    if (field.partner && is_compared_apart(*copy, *copy->partner)) continue;
    exceptions.opened_records.insert(field.path);
    ++count;
  }
  return count;
}

Differences differences(const MatchedField& field) {
  const MatchedField& other = *field.partner;
  const Type& mine = field.member->type;
  const Type& theirs = other.member->type;
  const std::uint64_t other_end = (field.last_partner ? *field.last_partner : other).end();
  return {.name = field.member->name != other.member->name,
          .offset = field.begin != other.begin,
          .size = field.bits() != other_end - other.begin,
          .alignment = field.member->align != other.member->align,
          .element_size = mine.element_bits != theirs.element_bits,
          .extents = mine.extents != theirs.extents,
          .kind = mine.is_aggregate() != theirs.is_aggregate() ||
                  (mine.kind == TypeKind::Float) != (theirs.kind == TypeKind::Float) ||
                  have_other_lanes(mine, theirs),
          .sign = mine.is_signed != theirs.is_signed};
}

std::vector<FieldPair> merged(const Fields& left, const Fields& right) {
  std::vector<FieldPair> pairs;
  pairs.reserve(right.size());
  const auto add_lone_run = [&](const MatchedField* field) {
    for (; field != left.data() + left.size() && !field->partner; ++field) pairs.push_back({field});
  };
  add_lone_run(left.data());
  for (const MatchedField& field : right) {
    pairs.push_back({field.partner, &field});
    if (field.partner && field.partner->partner == &field) add_lone_run(field.partner + 1);
  }
  return pairs;
}

}  // namespace

MemberMatch::MemberMatch(Contents left_side, Contents right_side, const MatchOptions& options) {
  Exceptions left_exceptions;
  Exceptions right_exceptions;
  const bool is_copy = options.depth == Depth::Copied;
  for (int round = 0; round < (is_copy ? most_rounds_for_copies : most_rounds); ++round) {
    left = list_fields(left_side, options.depth, left_exceptions);
    right = list_fields(right_side, options.depth, right_exceptions);
    if (is_copy) {
      link_copied(left, right);
      const std::size_t closed = open_unshared(left, /*is_left=*/true, left_exceptions) +
                                 open_unshared(right, /*is_left=*/false, right_exceptions);
      is_cut_short = closed > 0;
      if (!is_cut_short || std::max(left.size(), right.size()) > most_fields) break;
      continue;
    }
    link_by_path(left, right, options);
    if (options.depth != Depth::Edited) break;
    const bool left_changed = add_exceptions(left, right, left_exceptions);
    const bool right_changed = add_exceptions(right, left, right_exceptions);
    if (!left_changed && !right_changed) break;
  }
  if (options.depth == Depth::Edited) link_edited(left, right);
  if (options.depth == Depth::Direct) {
    // An anonymous member's path names its first member, which an #if may change.
    link_rest(
        left, right, [](const Field&) { return std::size_t{0}; },
        [](auto& a, auto& b) { return a.member->name.empty() && b.member->name.empty(); });
  }
  for (MatchedField& field : right) field.is_right = true;
  for (MatchedField& field : llvm::concat<MatchedField>(left, right)) {
    if (field.partner) field.differs = differences(field);
  }
  pairs = merged(left, right);
}

bool have_other_lanes(const Type& one, const Type& other) {
  // Their number stands in the type's name: "__attribute__((__vector_size__(4 * sizeof(long))))
  // long".
  const auto lanes = [](const Type& type) {
    return llvm::StringRef(type.canonical).split("__vector_size__(").second.split(' ').first;
  };
  return one.kind == TypeKind::Other && one.element_bits == other.element_bits &&
         !lanes(one).empty() && !lanes(other).empty() && lanes(one) != lanes(other);
}

}  // namespace abiparity
