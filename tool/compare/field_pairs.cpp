#include "compare/field_pairs.hpp"

#include <algorithm>

#include "compare/merged_rows.hpp"

namespace abiparity {

std::vector<FieldPair> pair_fields(const Record& left, const Record& right) {
  std::vector<Field> lefts = flatten(left);
  std::vector<Field> rights = flatten(right);
  if (std::ranges::equal(lefts, rights, {}, &Field::path, &Field::path)) {
    std::vector<FieldPair> pairs;
    pairs.reserve(lefts.size());
    for (std::size_t i = 0; i < lefts.size(); ++i) {
      pairs.push_back({std::move(lefts[i]), std::move(rights[i])});
    }
    return pairs;
  }
  MergedRows<FieldPair> pairs;
  for (const Field& field : rights) pairs.next(field.path).right = field;
  pairs.start_sequence();
  for (const Field& field : lefts) pairs.next(field.path).left = field;
  return pairs.take();
}

}  // namespace abiparity
