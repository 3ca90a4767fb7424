#include "audit/evaluate/memory.hpp"

namespace abiparity::audit {

Cell Cell::part(std::int64_t from, std::int64_t to, std::int64_t shift) const {
  assert(overlaps(from, to));
  Cell result = *this;
  result.begin = std::max(begin, from) + shift;
  result.end = std::min(end, to) + shift;
  result.region_start += shift;
  result.view.start += shift;
  if (kind != Kind::Scalar || (from <= begin && to >= end)) return result;
  // Both kernels are little-endian, so the first bytes of a number are still that number.
  result.value.numbers.clear();
  result.value.rest = Value::Rest::Anything;
  result.value.is_computed |= from > begin;
  return result;
}

void Object::erase(std::int64_t begin, std::int64_t end) {
  for (std::size_t i = cells.size(); i-- > 0;) {
    if (!cells[i].overlaps(begin, end)) continue;
    const Cell cell = std::move(cells[i]);
    cells.erase(cells.begin() + i);
    if (cell.begin < begin) cells.push_back(cell.part(cell.begin, begin));
    if (cell.end > end) cells.push_back(cell.part(end, cell.end));
  }
}

void Object::add(const Cell& cell, bool widens) {
  for (Cell& known : cells) {
    if (known.kind != cell.kind || !known.overlaps(cell.begin, cell.end)) continue;
    if (cell.kind == Cell::Kind::Scalar) {
      if (known.begin != cell.begin || known.end != cell.end ||
          are_other_bits(known.field, cell.field))
        continue;
      return known.value.join(cell.value, widens);
    }
    const bool is_alike =
        cell.kind == Cell::Kind::Zero ||
        (known.region == cell.region && known.view.type == cell.view.type &&
         known.view.start == cell.view.start &&
         (cell.kind != Cell::Kind::User || known.region_start == cell.region_start));
    if (!is_alike) continue;
    known.begin = std::min(known.begin, cell.begin);
    known.end = std::max(known.end, cell.end);
    return;
  }
  cells.push_back(cell);
}

const Object* Memory::find(const Target& target) const {
  assert(target.is_tracked());
  const Objects& objects = target.kind == Target::Kind::Stack ? stack_ : heap_;
  return target.index < objects.size() ? objects[target.index].get() : nullptr;
}

Memory::Objects::reference Memory::slot(const Target& target) {
  assert(target.is_tracked());
  Objects& objects = target.kind == Target::Kind::Stack ? stack_ : heap_;
  if (target.index >= objects.size()) objects.resize(target.index + 1);
  return objects[target.index];
}

Object& Memory::change(const Target& target) {
  auto& object = slot(target);
  if (!object || object->UseCount() > 1) object = object ? new Object(*object) : new Object;
  return *object;
}

void Memory::assign(const Target& target, Cell cell) {
  auto& object = slot(target);
  object = new Object;
  object->cells.push_back(std::move(cell));
}

void Memory::join(Memory other, bool widens) {
  if (!other.is_reached) return;
  if (!is_reached) {
    *this = std::move(other);
    return;
  }
  const auto join_objects = [&](Target::Kind kind, const Objects& theirs) {
    for (Id index = 0; index < theirs.size(); ++index) {
      const Target target{kind, index};
      if (!theirs[index] || theirs[index].get() == find(target)) continue;
      if (!find(target)) {
        slot(target) = theirs[index];
        continue;
      }
      Object& mine = change(target);
      mine.is_blurred |= theirs[index]->is_blurred;
      for (const Cell& cell : theirs[index]->cells) mine.add(cell, widens);
    }
  };
  join_objects(Target::Kind::Stack, other.stack_);
  join_objects(Target::Kind::Heap, other.heap_);
}

}  // namespace abiparity::audit
