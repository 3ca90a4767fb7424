// Applies a spec's answers about unions and flexible arrays, and asks for those that are missing.

#pragma once

#include <map>

#include "model/claims.hpp"
#include "support/error.hpp"

namespace abiparity {

/// The spec's answers about one record's unions and flexible arrays, and the questions it lacks.
class CompatChoices {
 public:
  CompatChoices(const Record& record, const std::vector<CompatChoice>& all);

  /// Fails if an answer names what the record does not have.
  Error check() const;
  /// For a member, or for the record itself if that is null.
  const CompatChoice* of(const Member* member) const;
  /// Whether the converters take the room for a flexible array.
  bool has_count() const;

  /// The member that counts the elements; empty if they are to be left out.
  Expected<std::string> count_of(const Member& array) const;
  Error refuse_count(const Member& array) const;
  Error ask_for_view(const Member* holder, const std::vector<Member>& views) const;

 private:
  std::string entry_for(const Member* member) const;

  const Record& record_;
  std::vector<const CompatChoice*> choices_;
  std::map<const Member*, std::string> paths_;
};

/// An anonymous struct in a union goes by the name of any of its members.
bool is_view_named(const Member& view, const std::string& name);

Error refuse(const CompatChoice& choice, const std::string& reason);

}  // namespace abiparity
