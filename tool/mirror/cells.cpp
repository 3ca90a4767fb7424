#include "mirror/cells.hpp"

#include <llvm/ADT/STLExtras.h>

#include "compare/copied_members.hpp"

namespace abiparity {
namespace {

constexpr std::size_t most_cells = 16384;

bool has_partner_of_its_shape(const MatchedField& array) {
  const MatchedField* other = array.partner;
  return other && other->member->type.element_bits == array.member->type.element_bits &&
         other->member->type.is_aggregate();
}

}  // namespace

Cells::Cells(const std::vector<MatchedField>& fields) {
  const std::vector<int> parents = parents_of(fields);
  // From the back, so that each aggregate is met after all that it holds.
  std::vector<std::vector<Cell>> inside(fields.size());
  for (std::size_t index = fields.size(); index-- > 0;) {
    const MatchedField& field = fields[index];
    const Type& type = field.member->type;
    std::vector<Cell> own = std::move(inside[index]);
    if (field.bits() == 0) continue;
    if (!field.is_open) own.push_back({&field, field.range()});
    const std::uint64_t count = field.is_open ? type.element_count() : 1;
    const std::size_t each = own.size();
    if (count > 1 && (has_partner_of_its_shape(field) || count > most_cells / (each + 1))) {
      const bool faces_bytes = field.partner && field.partner->member->type.element_bits == 8;
      is_whole_ &= has_partner_of_its_shape(field) || faces_bytes || field.is_padding;
      own.push_back({&field, {field.begin + type.element_bits, field.end()}, true, true});
    } else {
      for (std::size_t at = 0; at < (count - 1) * each; ++at) {
        const Cell before = own[at];
        own.push_back(
            {before.field,
             {before.range.begin + type.element_bits, before.range.end + type.element_bits},
             true,
             before.is_rest});
      }
    }
    std::vector<Cell>& outer = parents[index] < 0 ? cells_ : inside[parents[index]];
    outer.insert(outer.begin(), own.begin(), own.end());
  }
}

std::vector<const Cell*> Cells::overlapping(BitRange range) const {
  std::vector<const Cell*> found;
  for (const Cell& cell : cells_) {
    if (cell.range.begin < range.end && range.begin < cell.range.end) found.push_back(&cell);
  }
  return found;
}

bool Cells::cover(BitRange range, llvm::function_ref<bool(const Cell&)> counts) const {
  std::vector<const Cell*> cells = overlapping(range);
  std::ranges::sort(cells, {}, [](const Cell* cell) { return cell->range.begin; });
  std::uint64_t reached = range.begin;
  for (const Cell* cell : cells) {
    if (cell->range.begin <= reached && counts(*cell)) reached = std::max(reached, cell->range.end);
  }
  return reached >= range.end;
}

}  // namespace abiparity
