// Pairs the declarations of two versions, so that the rules know what was kept, removed or added.
// Members are paired by compare/member_match.hpp.

#pragma once

#include <llvm/ADT/StringSet.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "drift/record_changes.hpp"
#include "model/interface.hpp"

namespace abiparity {

/// What became of each declaration of one kind. One that several headers share is listed once.
template <typename Handle>
struct Matches {
  struct Pair {
    Handle before;
    Handle after;
  };
  std::vector<Pair> kept;
  /// These leave out headers that the other side could not parse: nothing is known of them.
  std::vector<Handle> removed;
  std::vector<Handle> added;
};

struct Matching {
  Matches<RecordPtr> records;
  Matches<const Constant*> constants;
  Matches<const Enumeration*> enumerations;
  /// Empty unless both versions can tell them.
  Matches<const Symbol*> symbols;
  llvm::StringSet<> removed_headers;
  llvm::StringSet<> added_headers;
  /// The old and the new name of the only header, where each side has just one.
  std::optional<std::pair<std::string, std::string>> only_header;

  bool same_file(const Location& before, const Location& after) const {
    return before.file() == after.file() || (only_header && only_header->first == before.file() &&
                                             only_header->second == after.file());
  }
};

/// Pairs declarations by name: within a header first, then across headers. Where each side is one
/// header, the two are the same header whatever their files are called.
Matching match(const Interface& before, const Interface& after, RecordChanges& records);

}  // namespace abiparity
