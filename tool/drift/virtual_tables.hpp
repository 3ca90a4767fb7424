// Compares two versions of a class's table of virtual functions, place by place.

#pragma once

#include "drift/type_changes.hpp"

namespace abiparity {

struct TableChange {
  /// Of the places and names, where those changed.
  std::optional<Verdict> verdict;
  /// In the functions that keep their places.
  std::vector<TypeChange> types;
};

/// `growth` is the verdict for a table that only gained functions at its end.
TableChange compare_tables(const Symbol& before, const Symbol& after, const TypeChanges& types,
                           Level growth);

}  // namespace abiparity
