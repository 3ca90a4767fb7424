#include "compare/copied_members.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace abiparity {
namespace {

using llvm::StringRef;
using Fields = std::vector<MatchedField>;

std::string without_case_and_underscores(StringRef name) {
  std::string loose = name.lower();
  std::erase(loose, '_');
  return loose;
}

/// Empty for a member that has no name of its own in C.
std::string loose_member_name(const Member& member) {
  StringRef name = member.name;
  if (member.is_base || name.starts_with("__bindgen_anon_")) return "";
  // Go exports `__x` as `X__x`.
  if (name.starts_with("X_")) name = name.drop_front();
  return without_case_and_underscores(name);
}

/// Go's `_` and cgo's padding, and the `sin_zero[8]` of a socket address.
bool is_blank(const Member& member) {
  const StringRef name = member.name;
  return (!name.empty() && name.trim('_').empty()) || name.starts_with("Pad_cgo_") ||
         (member.type.is_array() && name.ends_with_insensitive("zero"));
}

/// One side, with the names under which each field may be found.
struct NamedFields {
  explicit NamedFields(Fields& all) : fields(all), parents(parents_of(all)) {
    for (const auto& [field, parent] : llvm::zip_equal(fields, parents)) {
      field.is_padding |= is_blank(*field.member) || (parent >= 0 && fields[parent].is_padding);
      own.push_back(field.is_padding ? "" : loose_member_name(*field.member));
      const std::string above = parent >= 0 ? paths[parent] : "";
      paths.push_back(own.back().empty() ? above : above + "." + own.back());
    }
  }

  std::string path(std::size_t index) const { return own[index].empty() ? "" : paths[index]; }

  /// The path without a prefix that most members beside it share, as Go drops the `st_` of
  /// `st_size`.
  std::string short_path(std::size_t index) const {
    const auto prefix_of = [&](std::size_t at) {
      const StringRef name = fields[at].member->name;
      // C++ writes `mSize` as well as `m_size`.
      if (name.size() > 1 && name[0] == 'm' && llvm::isUpper(name[1])) return name.take_front();
      return name.contains('_') ? name.split('_').first : "";
    };
    const StringRef prefix = prefix_of(index);
    if (own[index].empty() || prefix.empty()) return path(index);
    std::size_t siblings = 0;
    std::size_t sharing = 0;
    for (std::size_t at = 0; at < fields.size(); ++at) {
      if (parents[at] != parents[index] || own[at].empty()) continue;
      ++siblings;
      sharing += prefix_of(at) == prefix;
    }
    if (sharing < 2 || 2 * sharing <= siblings) return path(index);
    return StringRef(paths[index]).drop_back(own[index].size()).str() +
           own[index].substr(prefix.size());
  }

  /// Its own name, unless something around it has a partner, inside which it must be found, or
  /// it is one view of a union among others.
  std::string free_name(std::size_t index) const {
    for (int above = parents[index]; above >= 0; above = parents[above]) {
      if (fields[above].partner) return "";
    }
    return fields[index].under_union ? "" : own[index];
  }

  Fields& fields;
  std::vector<int> parents;
  std::vector<std::string> own;
  std::vector<std::string> paths;
};

/// Links two fields without partners if they, and no others, have one key. "" is no key.
template <typename Key>
void link_unique(NamedFields& copy, NamedFields& original, Key key) {
  struct Holders {
    MatchedField* field[2] = {};
    bool is_ambiguous = false;
  };
  llvm::StringMap<Holders> by_key;
  for (const int side : {0, 1}) {
    NamedFields& named = side == 0 ? copy : original;
    for (std::size_t index = 0; index < named.fields.size(); ++index) {
      if (named.fields[index].partner || named.own[index].empty()) continue;
      const std::string name = key(named, index);
      if (name.empty()) continue;
      Holders& holders = by_key[name];
      holders.is_ambiguous |= holders.field[side] != nullptr;
      holders.field[side] = &named.fields[index];
    }
  }
  for (const Holders& holders : llvm::make_second_range(by_key)) {
    if (holders.is_ambiguous || !holders.field[0] || !holders.field[1]) continue;
    holders.field[0]->partner = holders.field[1];
    holders.field[1]->partner = holders.field[0];
  }
}

}  // namespace

StringRef without_number(StringRef name) {
  StringRef plain = name.rtrim("0123456789");
  return plain.size() < name.size() && plain.consume_back("___") ? plain : name;
}

std::string loose_record_name(StringRef name) {
  name = without_number(name);
  const std::size_t arguments = std::min(name.find_first_of("<["), name.size());
  StringRef own = name.drop_front(name.take_front(arguments).find_last_of(" .:") + 1);
  // cgo's names for C's types.
  if (own.consume_front("_Ctype_") && !own.consume_front("struct_")) own.consume_front("union_");
  return without_case_and_underscores(own);
}

std::vector<int> parents_of(const Fields& fields) {
  std::vector<int> parents;
  parents.reserve(fields.size());
  for (const MatchedField& field : fields) {
    int above = static_cast<int>(parents.size()) - 1;
    while (above >= 0 && fields[above].member != field.parent) above = parents[above];
    parents.push_back(above);
  }
  return parents;
}

void link_copied(Fields& copy, Fields& original) {
  NamedFields left(copy);
  NamedFields right(original);
  // First as written, since `_x` and `x` may stand side by side.
  link_unique(left, right,
              [](const NamedFields& it, std::size_t at) { return it.fields[at].path; });
  link_unique(left, right, [](const NamedFields& it, std::size_t at) { return it.path(at); });
  link_unique(left, right, [](const NamedFields& it, std::size_t at) { return it.short_path(at); });
  link_unique(left, right, [](const NamedFields& it, std::size_t at) { return it.free_name(at); });
}

bool is_compared_apart(const Field& copy, const Field& original) {
  const RecordPtr& own = copy.member->type.record;
  const RecordPtr& other = original.member->type.record;
  return own && other && !copy.is_open && !original.is_open &&
         !(own->location.source && own->location.source->foreign) &&
         loose_record_name(own->name) == loose_record_name(other->name);
}

}  // namespace abiparity
