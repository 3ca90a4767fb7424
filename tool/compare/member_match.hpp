// The one matcher: pairs up the members of two records, and says how each pair differs. `check`,
// `drift`, twins, fixes and generated code all start from it, and differ only in their options.

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/layout.hpp"

namespace abiparity {

/// How two partners differ.
struct Differences {
  bool name = false;
  bool offset = false;
  bool size = false;
  bool alignment = false;
  /// The rest describe the element, if the member is an array.
  bool element_size = false;
  bool extents = false;
  /// One is a whole number or a pointer, and the other floating-point or an aggregate.
  bool kind = false;
  bool sign = false;
};

struct MatchedField : Field {
  bool is_right = false;
  /// The same member on the other side, or null.
  const MatchedField* partner = nullptr;
  /// Set if it stands for a run of members there, from `partner` to this one.
  const MatchedField* last_partner = nullptr;
  /// All false without a partner.
  Differences differs;
};

/// A field on both sides, or on one.
struct FieldPair {
  const MatchedField* left = nullptr;
  const MatchedField* right = nullptr;

  bool both() const { return left && right; }
  const MatchedField& either() const { return right ? *right : *left; }
  const Differences& differs() const { return either().differs; }
};

struct MatchOptions {
  enum class Depth : std::uint8_t {
    /// Only the members that are written directly inside.
    Direct,
    /// Those that C reaches by one name, through any anonymous ones.
    Named,
    /// Every member of every struct or union whose type has no name, and those themselves.
    Inline,
    /// For two versions, where members may have been renamed or wrapped in another struct. They
    /// pair up by path, else by their own name, else by their place. Padding has no partner.
    Edited,
    /// For a copy that was written apart from its original, perhaps in another language. Members
    /// pair up by their names as copied_members.hpp reads them. Every record inside is opened,
    /// unless it is the left side's own and its partner has the same name.
    Copied,
  };
  Depth depth = Depth::Inline;
  /// The right side's path for a left one: "first..last" for a run. Null where paths are equal.
  std::function<std::string(const std::string& path)> rename;
};

/// Holds pointers into itself and into both records.
class MemberMatch {
 public:
  MemberMatch(Contents left_side, Contents right_side, const MatchOptions& options = {});
  MemberMatch(const Record& left_side, const Record& right_side, const MatchOptions& options = {})
      : MemberMatch(contents_of(left_side), contents_of(right_side), options) {}
  MemberMatch(const MemberMatch&) = delete;
  MemberMatch& operator=(const MemberMatch&) = delete;

  /// Each side in source order.
  std::vector<MatchedField> left;
  std::vector<MatchedField> right;
  /// Both, in the right side's order. A field that only the left side has stands after the one
  /// that precedes it there.
  std::vector<FieldPair> pairs;
  /// A record inside was to be opened, but lies past the bounds on depth and number.
  bool is_cut_short = false;

  auto begin() const { return pairs.begin(); }
  auto end() const { return pairs.end(); }
};

/// Whether two vectors of one size are cut into other lanes, as one of longs is.
bool have_other_lanes(const Type& one, const Type& other);

}  // namespace abiparity
