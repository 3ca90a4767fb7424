#pragma once

#include <optional>
#include <vector>

#include "model/layout.hpp"

namespace abiparity {

/// A field on both sides, or on one.
struct FieldPair {
  std::optional<Field> left;
  std::optional<Field> right;

  bool both() const { return left && right; }
  const Field& either() const { return right ? *right : *left; }
};

/// Pairs fields by path, in the right side's order. A field that only the left side has stands
/// after the one that precedes it there.
std::vector<FieldPair> pair_fields(const Record& left, const Record& right);

}  // namespace abiparity
