#include "kernel_audit/verdict/conversion.hpp"

namespace abiparity::audit {

using symbolic::Move;
using symbolic::Trace;

namespace {

bool reaches_difference(const RegionLayout& region, const RegionUse::Touch& touch) {
  const std::int64_t end = touch.offset + static_cast<std::int64_t>(std::min<std::uint64_t>(
                                              touch.move->size->high, symbolic::unbounded));
  return end > region.compat_size() || llvm::any_of(region.cells, [&](const Cell& cell) {
           return cell.native != cell.compat && cell.native.offset < end &&
                  touch.offset < cell.native.offset + cell.native.size;
         });
}

}  // namespace

const Sighting* record_at_start(const RegionUse& use, const RegionUse* unlike) {
  const auto found = llvm::find_if(use.sightings, [&](const Sighting& it) {
    return it.offset == 0 && it.view->type->kind == code::Type::Kind::Struct &&
           !(unlike && llvm::any_of(unlike->sightings, [&](const Sighting& other) {
               return type_name(other.view->type) == type_name(it.view->type);
             }));
  });
  return found == use.sightings.end() ? nullptr : &*found;
}

const Move* unconverted_copy(const RegionLayout& region, const RegionUse& native,
                             const RegionUse& compat, std::optional<bool> is_write) {
  const bool has_twin = record_at_start(compat, &native);
  for (const RegionUse::Touch& touch : compat.touches) {
    if ((is_write && touch.is_write != is_write) || !reaches_difference(region, touch)) continue;
    if (has_twin && llvm::none_of(native.touches, [&](const RegionUse::Touch& it) {
          return it.move->where.is_at(touch.move->where) && it.move->size == touch.move->size;
        }))
      continue;
    if (const Sighting* own = record_at_start(compat);
        !has_twin && own && own->move == touch.move && own->copied)
      return touch.move;
    for (const RegionUse::Touch& other : native.touches) {
      if (touch.is_write == other.is_write && touch.offset == other.offset &&
          (touch.move->size == other.move->size || touch.move->where.is_at(other.move->where)))
        return touch.move;
    }
  }
  return nullptr;
}

Conversion conversion_in(symbolic::World& world, const Reading& reading, const Trace& native,
                         const Trace& compat) {
  if (reading.signed_argument && !compat.taken_as_signed.contains(reading.compat.argument) &&
      !compat.taken_as_signed.empty())
    return Conversion::Own;
  RegionUses own = region_uses(world, native);
  RegionUses other = region_uses(world, compat);
  Conversion result = Conversion::Needless;
  for (const auto& [id, region] : reading.layout.regions) {
    if (region.is_alike) continue;
    const auto is_natives = [&, id = id](const RegionUse::Touch& touch) {
      return llvm::any_of(own[id].touches, [&](const RegionUse::Touch& it) {
        return it.offset == touch.offset &&
               (it.move->size == touch.move->size ||
                (reading.fixes_lengths && it.move->where.is_at(touch.move->where)));
      });
    };
    // A twin may also stand for one arm of a union, within bytes that are copied alike.
    const auto is_inner_twin = [&, id = id](const Sighting& it) {
      return it.view->type->kind == code::Type::Kind::Struct && !it.view->type->is_public &&
             it.view->is_accessed && !it.is_copied_on &&
             llvm::none_of(own[id].sightings, [&](const Sighting& seen) {
               return type_name(seen.view->type) == type_name(it.view->type);
             });
    };
    if (record_at_start(other[id], &own[id]) || llvm::any_of(other[id].sightings, is_inner_twin) ||
        !llvm::all_of(other[id].touches, is_natives))
      return Conversion::Own;
    result = Conversion::None;
  }
  return result;
}

}  // namespace abiparity::audit
