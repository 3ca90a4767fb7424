// What became of one member between two versions of a record, and whether that harms old
// programs.

#pragma once

#include <optional>

#include "compare/member_match.hpp"
#include "drift/type_changes.hpp"
#include "model/abi.hpp"

namespace abiparity {

/// Judges the members of one record, each by itself. Moves are judged together, in shifts.hpp.
struct MemberVerdicts {
  const Abi& abi;
  const Record& before;
  const Record& after;
  const MemberMatch& match;
  bool both_have_symbols = false;
  /// Set if a library's calls reach the record.
  const TypeChanges* types = nullptr;

  /// For an old field with a partner: a change of size, else of name, else of type.
  std::optional<Verdict> kept(const MatchedField& field) const;
  /// For an old field without one.
  std::optional<Verdict> removed(const MatchedField& field) const;
  /// For a new field without one, in a record where nothing else broke. Growth is not judged here.
  std::optional<Verdict> added(const MatchedField& field) const;

 private:
  std::optional<Verdict> resized(const MatchedField& old_field,
                                 const MatchedField& new_field) const;
  std::optional<Verdict> retyped(const MatchedField& old_field,
                                 const MatchedField& new_field) const;
  std::optional<Verdict> misread_in_calls(const MatchedField& field) const;
  bool was_unused(std::uint64_t begin, std::uint64_t end) const;
};

/// Whether a kept member is of the same named record on both sides, which is compared by itself.
bool keeps_named_type(const MatchedField& field);

}  // namespace abiparity
