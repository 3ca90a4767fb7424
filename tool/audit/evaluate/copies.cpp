// Runs of bytes: copies within the kernel, copies to and from the program, and memory that passes
// out of the evaluator's sight.

#include "audit/evaluate/evaluator.hpp"

namespace abiparity::audit {
namespace {

/// Through how many pointers memory is taken to escape.
constexpr int max_escape_depth = 2;

/// The type that a buffer of this length holds, counted from its start.
View view_of(const Value& address, std::int64_t length) {
  const code::TypeRef type = address.pointee;
  // With no length to go by, words are a bitmap, and a record of the kernel's is only near by.
  if (!type || (length == unbounded && !type->is_public)) return {};
  const bool is_run_of_members = address.record && type->size && length > type->size &&
                                 address.in_record + length <= address.record->size;
  if (!is_run_of_members) return {address.field ? type : unless_bytes(type), 0};
  return address.record->is_public || address.in_record == 0
             ? View{address.record, -address.in_record}
             : View{};
}

}  // namespace

code::TypeRef unless_bytes(code::TypeRef type) {
  const bool is_array = type && type->kind == code::Type::Kind::Array;
  return is_array && type.type(type->element)->size == 1 ? code::TypeRef{} : type;
}

void for_each_leaf(code::TypeRef type, std::int64_t start, std::int64_t end,
                   llvm::function_ref<void(std::int64_t, code::TypeRef, code::FieldRef)> visit,
                   code::FieldRef field) {
  if (start >= end) return;
  const code::TypeRef element =
      type->kind == code::Type::Kind::Array ? type.type(type->element) : code::TypeRef{};
  if (type->kind == code::Type::Kind::Struct) {
    for (const code::Field& member : type.file->fields_of(*type)) {
      for_each_leaf(type.type(member.type),
                    start + static_cast<std::int64_t>(member.bit_offset / 8), end, visit,
                    {type.file, &member});
    }
  } else if (element && element->kind == code::Type::Kind::Struct) {
    for_each_leaf(element, start, end, visit);
    if (type->count != 1) for_each_leaf(element, start + element->size, end, visit);
  } else if (type->size && !(field && field->bit_width)) {
    visit(start, type, field);
  }
}

std::int64_t Evaluator::length_of(const Value& size, const Value& buffer) {
  if (size.is_known() && !size.is_empty()) {
    return std::clamp<std::int64_t>(*std::ranges::max_element(size.numbers), 0, unbounded);
  }
  if (size.factor > 1) return std::min(std::int64_t{2} * size.factor, unbounded);
  const bool is_bounded =
      buffer.pointee && buffer.pointee->size &&
      (buffer.pointee->kind == code::Type::Kind::Array || buffer.points_to(Target::Kind::Stack));
  return is_bounded ? buffer.pointee->size : unbounded;
}

Value Evaluator::allocate(bool is_zeroed) {
  const Target target{Target::Kind::Heap, heap_size_++};
  if (is_zeroed) memory_.assign(target, {.kind = Cell::Kind::Zero, .end = unbounded});
  return Value::at(target);
}

std::vector<Cell> Evaluator::contents(const Value& address, std::int64_t size) {
  std::vector<Cell> cells;
  if (size == 0) return cells;
  bool is_state = address.targets.empty();
  for (const Target& target : address.targets) {
    const code::SymbolRef table =
        target.kind == Target::Kind::Global ? target.symbol : code::SymbolRef{};
    if (table && table->is_constant && address.pointee && address.command_bits) {
      // An entry of a table of handlers.
      const Node& list = table.file->nodes[table->body];
      for_each_leaf(address.pointee, 0, size,
                    [&](std::int64_t at, code::TypeRef type, code::FieldRef field) {
                      Value member = address;
                      member.advance(at);
                      member.field = field;
                      cells.push_back({.begin = at,
                                       .end = at + type->size,
                                       .value = load(list, member, type, Need::Moved),
                                       .field = field});
                    });
      continue;
    }
    is_state |= !target.is_tracked();
    const Object* object = target.is_tracked() ? memory_.find(target) : nullptr;
    if (!object) continue;
    for (const Cell& cell : object->cells) {
      if (!cell.overlaps(target.offset, target.offset + size)) continue;
      cells.push_back(cell.part(target.offset, target.offset + size, -target.offset));
    }
    if (object->is_blurred)
      cells.push_back({.kind = Cell::Kind::Touched, .end = size, .view = view_of(address, size)});
  }
  if (is_state) {
    Cell cell{.kind = Cell::Kind::Kernel, .end = size, .view = view_of(address, size)};
    cell.value.source = address.source;
    cells.push_back(cell);
  }
  return cells;
}

void Evaluator::use_cells(const Node& node, Site site, const std::vector<Cell>& cells,
                          code::TypeRef type, Need need) {
  if (!follows_data()) return;
  Object object;
  object.cells.assign(cells.begin(), cells.end());
  std::int64_t end = 0;
  for (const Cell& cell : cells) {
    end = std::max(end, cell.end);
    if (cell.kind == Cell::Kind::User && !type && cell.view.start == 0) type = cell.view.type;
  }
  const bool holds_user_data = llvm::any_of(cells, [](const Cell& cell) {
    return cell.kind == Cell::Kind::User || !cell.value.origins.empty();
  });
  if (!holds_user_data) return;
  if (!type || type->size == 0) {
    for (const Cell& cell : cells) {
      if (cell.kind == Cell::Kind::Scalar)
        note_read(node, site_of(site, cell.begin), cell.value, need);
      if (cell.kind != Cell::Kind::User) continue;
      const Span bytes{cell.region, cell.begin - cell.region_start, cell.end - cell.begin, true};
      note_read(node, site, read_from(bytes), std::min(need, Need::Possible));
    }
    return;
  }
  const auto use_leaf = [&](std::int64_t at, code::TypeRef leaf, code::FieldRef field) {
    const Value address{
        .pointee = leaf, .field = field, .record = type, .in_record = at % type->size};
    Value value =
        load_cells(object, address, {.offset = at}, std::min<std::int64_t>(leaf->size, end - at));
    note_read(node, site_of(site, at), value, need);
  };
  const bool has_tail = type->is_record() && type->count &&
                        type.type(type.file->fields_of(*type).back().type)->size == 0;
  for_each_leaf(type, 0, has_tail ? end : std::min<std::int64_t>(end, type->size), use_leaf);
  if (end == std::int64_t{2} * type->size && !has_tail)
    for_each_leaf(type, type->size, end, use_leaf);
}

void Evaluator::fill(const Node& node, const Value& address, std::int64_t size,
                     const std::vector<Cell>& cells) {
  if (!memory_.is_reached || size == 0) return;
  bool is_state = address.targets.empty();
  for (const Target& target : address.targets) {
    is_state |= target.kind == Target::Kind::Global;
    if (!target.is_tracked()) continue;
    Object& object = memory_.change(target);
    if (address.targets.size() == 1 && !target.stride)
      object.erase(target.offset, target.offset + size);
    object.is_blurred |= target.stride != 0;
    for (const Cell& cell : cells) object.add(cell.part(0, size, target.offset));
  }
  const code::TypeRef type =
      view_of(address, size).start == 0 ? view_of(address, size).type : code::TypeRef{};
  if (is_state) use_cells(node, site_of(address.source), cells, type, Need::Certain);
  // What is put on the heap may be used long after this call.
  if (address.points_to(Target::Kind::Heap) && type && type->is_record()) {
    use_cells(node, site_of(&node), cells, type, Need::Kept);
  }
}

void Evaluator::copy(const Node& node, const Value& to, const Value& from, std::int64_t size) {
  std::vector<Cell> cells = contents(from, size);
  for (const Cell& cell : cells) {
    if (cell.kind != Cell::Kind::User) continue;
    const Span bytes{cell.region, cell.begin - cell.region_start, cell.end - cell.begin, true};
    note_read(node, site_of(&node, 1), read_from(bytes), Need::Moved);
  }
  fill(node, to, size, cells);
}

void Evaluator::copy_in(const Node& node, Value to, const Value& from, const Value& size) {
  const std::int64_t length = length_of(size, to);
  if (length == 0) return;
  if (to.targets.empty() && to.source && !to.field && !(to.pointee && to.pointee->is_record())) {
    const Target buffer = allocate(/*is_zeroed=*/false).targets.front();
    kept_buffers_[to.source] = buffer;
    to.targets = {buffer};
  }
  std::vector<Cell> cells;
  for (const Target& target : as_user_address(from).targets) {
    if (target.kind != Target::Kind::User) continue;
    View view = view_of(to, length);
    if (!view.type) view = view_of(from, length);
    Span span = span_at(from, target, size.is_known() || size.factor > 1 ? length : 0);
    span.copied = {view.type, view.start + target.offset};
    trace_.transfers.push_back({site_of(&node), span, /*is_outward=*/false, where(node)});
    cells.push_back({.kind = Cell::Kind::User,
                     .end = length,
                     .region = target.index,
                     .region_start = -target.offset,
                     .view = view});
  }
  if (cells.empty()) cells.push_back({.kind = Cell::Kind::Kernel, .end = length});
  fill(node, to, length, cells);
}

void Evaluator::copy_out(const Node& node, const Value& to, const Value& from, const Value& size) {
  const std::int64_t length = length_of(size, from);
  if (length == 0) return;
  const std::vector<Cell> cells = contents(from, length);
  for (const Target& target : as_user_address(to).targets) {
    if (target.kind != Target::Kind::User) continue;
    Span span = span_at(to, target, size.is_known() || size.factor > 1 ? length : 0);
    const View view = view_of(from, length);
    span.copied = {view.type, view.start + target.offset};
    trace_.transfers.push_back({site_of(&node), span, /*is_outward=*/true, where(node)});
    for (const Cell& cell : cells) write_cell(node, span, cell);
  }
}

void Evaluator::write_cell(const Node& node, const Span& whole, const Cell& cell) {
  using Content = Write::Content;
  Write write{
      .site = site_of(&node), .span = whole, .source = cell.value.source, .where = where(node)};
  const auto add = [&](std::int64_t begin, std::int64_t end) {
    write.span.offset = whole.offset + begin;
    write.span.size = end - begin;
    if (noted_
            .insert(site_of(write.site, whole.region, write.span.offset, write.span.size,
                            write.content, write.source, write.is_constant,
                            cell.field ? cell.field->bit_offset % 8 : 0))
            .second) {
      trace_.writes.push_back(write);
    }
  };
  if (cell.kind == Cell::Kind::Scalar) {
    // A pointer that has been moved on, or put back, is no result either.
    const bool is_pointer =
        cell.field && cell.field.type(cell.field->type)->kind == code::Type::Kind::Pointer;
    const bool is_echo =
        (is_pointer ? !cell.value.origins.empty() : cell.value.is_exact() && !cell.value.source) &&
        llvm::all_of(cell.value.origins, [&](Id origin) {
          return trace_.spans[origin].region == whole.region &&
                 trace_.spans[origin].offset == whole.offset + cell.begin;
        });
    write.content = is_echo ? Content::Echo : Content::Value;
    if (cell.value.number() == 0) write.content = Content::Zero;
    write.is_constant = cell.value.is_known();
    write.is_variable = !write.is_constant && !is_echo;
    write.narrowest = cell.value.narrowest;
    if (!is_echo) note_read(node, site_of(&node, cell.begin), cell.value, Need::Possible);
    if (cell.field && (!whole.field || cell.end - cell.begin != whole.size))
      write.span.field = cell.field;
    return add(cell.begin, cell.end);
  }

  write.span.is_bulk = true;
  write.span.field = {};
  if (cell.kind == Cell::Kind::Zero) write.content = Content::Zero;
  if (cell.kind == Cell::Kind::Touched) write.content = Content::PossibleValue;
  if (cell.kind == Cell::Kind::User && cell.region == whole.region &&
      -cell.region_start == whole.offset) {
    write.content = Content::Echo;
  }
  const bool has_members = cell.view.type && cell.view.type->size &&
                           (cell.kind == Cell::Kind::Kernel || cell.kind == Cell::Kind::Touched);
  if (!has_members) return add(cell.begin, cell.end);

  const std::int64_t size = cell.view.type->size;
  const auto add_leaf = [&](std::int64_t at, code::TypeRef leaf, code::FieldRef field) {
    if (at + leaf->size <= cell.begin) return;
    write.span.is_bulk = leaf->is_aggregate();
    write.span.field = field ? field : whole.field;
    write.source = field ? field->key : cell.value.source;
    add(std::max(at, cell.begin), std::min(at + leaf->size, cell.end));
  };
  if (!whole.accessed.type || !whole.accessed.type->is_public)
    write.span.accessed = {cell.view.type, whole.offset + cell.view.start};
  for_each_leaf(cell.view.type, cell.view.start, std::min(cell.end, cell.view.start + size),
                add_leaf);
  if (cell.end == unbounded || cell.end < cell.view.start + 2 * size || cell.end % size) return;
  for_each_leaf(cell.view.type, cell.view.start + size, cell.view.start + 2 * size, add_leaf);
}

void Evaluator::escape(const Node& node, Site site, const Value& address, bool is_written,
                       int depth) {
  if (!memory_.is_reached || !llvm::any_of(address.targets, std::mem_fn(&Target::is_tracked)))
    return;
  const code::TypeRef type = address.pointee;
  const std::int64_t size = type && type->size ? type->size : unbounded;
  const std::vector<Cell> cells = contents(address, size);
  use_cells(node, site, cells, address.field ? type : unless_bytes(type), Need::Possible);
  for (const Target& target : address.targets) {
    if (!is_written || !target.is_tracked()) continue;
    memory_.change(target).add({.kind = Cell::Kind::Touched,
                                .begin = target.offset,
                                .end = target.offset + size,
                                .view = {unless_bytes(type), target.offset}});
  }
  if (depth >= max_escape_depth) return;
  for (const Cell& cell : cells) {
    escape(node, site_of(site, cell.begin), cell.value, /*is_written=*/true, depth + 1);
  }
}

}  // namespace abiparity::audit
