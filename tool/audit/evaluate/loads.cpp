// Loads and stores of single values: in the handler's own variables, in constant tables, in the
// program's memory, and in the kernel's state, of which nothing is known.

#include <llvm/Support/SaveAndRestore.h>

#include "audit/evaluate/evaluator.hpp"

namespace abiparity::audit {
namespace {

std::int64_t size_at(const Value& address, code::TypeRef type) {
  if (!address.field || !address.field->bit_width) return std::max(type->size, 1U);
  return static_cast<std::int64_t>(address.field->bit_offset % 8 + address.field->bit_width + 7) /
         8;
}

bool is_bit_field(const Value& address) { return address.field && address.field->bit_width; }

bool is_zero_from(const Object& object, std::int64_t begin, std::int64_t end) {
  return llvm::any_of(object.cells, [&](const Cell& cell) {
    return cell.kind == Cell::Kind::Zero && cell.begin <= begin && cell.end >= end;
  });
}

}  // namespace

Id Evaluator::region(Region::Kind kind, std::uint32_t key) {
  const auto is_same = [&](const Region& known) {
    if (known.kind != kind) return false;
    if (kind != Region::Kind::Nested) return known.key == key;
    const Span& pointer = trace_.spans[key];
    return trace_.spans[known.key].region == pointer.region &&
           trace_.spans[known.key].offset == pointer.offset;
  };
  const Id index = llvm::find_if(trace_.regions, is_same) - trace_.regions.begin();
  if (index == trace_.regions.size()) trace_.regions.push_back({kind, key});
  return index;
}

Value Evaluator::as_user_address(Value value) {
  if (!value.targets.empty() || value.is_known()) return value;
  for (const Id origin : value.origins) {
    Id index = origin == argument_span ? argument_region : region(Region::Kind::Nested, origin);
    if (value.is_computed) index = region(Region::Kind::Tail, index);
    value.targets.push_back({Target::Kind::User, index});
    // Of a sum, the first term is the address.
    if (value.is_computed) break;
  }
  if (value.origins.empty())
    value.targets.push_back({Target::Kind::User, region(Region::Kind::Kept, value.source)});
  return value;
}

Span Evaluator::span_at(const Value& address, const Target& target, std::int64_t size) const {
  Span span{.region = target.index, .offset = target.offset, .size = size, .field = address.field};
  span.accessed = {address.record, target.offset - address.in_record};
  if (!span.accessed.holds(span.offset)) span.accessed = {address.pointee, target.offset};
  return span;
}

Value Evaluator::read_from(const Span& span) {
  const auto [entry, is_new] = span_ids_.try_emplace(
      site_of(span.region, span.offset, span.size, span.field ? span.field->key : 0),
      trace_.spans.size());
  if (is_new) trace_.spans.push_back(span);
  Value value = Value::unknown();
  value.origins = {entry->second};
  value.width = std::min<std::int64_t>(span.size, 8);
  return value;
}

void Evaluator::note_read(const Node& node, Site site, const Value& value, Need need) {
  if (!follows_data()) return;
  trace_.sites[site] |= !value.origins.empty() && value.is_computed;
  if (!value.is_exact()) return;
  for (const Id origin : value.origins) {
    if (origin == argument_span) continue;
    if (!noted_.insert(site_of(site, origin, need, value.width, value.extension)).second) continue;
    trace_.reads.push_back({site, origin, need, value.width, value.extension, where(node)});
  }
}

void Evaluator::note_use(const Node& node, Site site, const Value& value) {
  if (!follows_data()) return;
  note_read(node, site, value, Need::Certain);
  if (value.is_exact()) trace_.data_spans.insert(value.origins.begin(), value.origins.end());
  if (value.is_argument())
    trace_.argument_bytes[site] = std::max(trace_.argument_bytes[site], value.width);
  const std::uint8_t bytes = value.is_argument() ? value.width : (value.is_known() ? 0 : 8);
  auto& widest = trace_.varying_bytes[site];
  if (bytes >= widest.first) widest = {bytes, where(node)};
}

Value Evaluator::load_cells(const Object& object, const Value& address, const Target& target,
                            std::int64_t size) {
  const std::int64_t begin = target.offset;
  const std::int64_t end = begin + size;
  Value result;
  bool is_partly_zero = false;
  for (const Cell& cell : object.cells) {
    if (!cell.overlaps(begin, end) || are_other_bits(cell.field, address.field)) continue;
    const bool is_whole = cell.begin <= begin && cell.end >= end;
    const bool is_low_part =
        cell.begin <= begin && !is_whole && is_zero_from(object, cell.end, end);
    Value value;
    if (cell.kind == Cell::Kind::Zero) {
      is_partly_zero = true;
      if (is_whole) value = Value::of(0);
    } else if (cell.kind == Cell::Kind::Scalar) {
      value = cell.part(begin, end).value;
      if (!is_whole) value.rest = Value::Rest::Anything;
      value.is_computed |= !is_whole && !is_low_part;
    } else if (cell.kind == Cell::Kind::User) {
      const Target in_program{Target::Kind::User, cell.region, {}, begin - cell.region_start};
      Span span = span_at(address, in_program, is_low_part ? cell.end - begin : size);
      span.copied = {cell.view.type, cell.view.start - cell.region_start};
      span.is_bulk = address.pointee && address.pointee->is_aggregate();
      if (span.is_bulk && cell.begin > begin) continue;
      value = read_from(span);
    } else {
      value = load_state(address);
    }
    if (is_low_part) value.extension = Extension::Zero;
    if (!value.is_empty()) result.join(value);
  }
  if (result.is_empty() || object.is_blurred || target.stride ||
      (is_partly_zero && is_bit_field(address) && result.number() != 0)) {
    result.join(load_state(address));
  }
  return result;
}

Value Evaluator::value_in(const code::File& other, const Node& node) {
  const llvm::SaveAndRestore in_file(file_, &other);
  return value_of(node);
}

Value Evaluator::load_global(const Node& node, const Value& address, const Target& target) {
  const bool is_lookup = address.command_bits & ordinal_bits;
  const code::SymbolRef table = linker_.definition(
      target.symbol, is_lookup ? Reach::Tree : (address.field ? Reach::Module : Reach::File));
  if (!table || table->is_function) {
    if (is_lookup && !target.symbol->type && target.symbol->is_external) {
      add_gap(Gap::Kind::NoSource, node, target.symbol.name(), /*takes_command=*/true);
    }
    return load_state(address);
  }
  const code::File& home = *table.file;
  const Node& list = home.nodes[table->body];
  if (is_lookup && table->is_constant && !trace_.table_lookup) trace_.table_lookup = where(node);
  // A search that has lost its place, as a binary one does, may meet any entry.
  const bool lists_commands = (is_lookup || target.stride) &&
                              question_.aim == Question::Aim::Discover &&
                              noted_.insert(site_of(&list)).second;
  Value result;
  for (std::size_t i = 1; i < list.child_count; ++i) {
    const Node& element = home.child(list, i);
    const Node& content = home.child(element, 0);
    if (lists_commands && content.op == code::Op::Integer && content.detail &&
        (is_lookup || home.constants[content.detail].is_ioctl)) {
      trace_.candidates.push_back(
          {.constant = {&home, &home.constants[content.detail]}, .where = {&home, element.place}});
    }
    const std::int64_t distance = element.value - target.offset;
    if (target.stride ? distance % target.stride != 0 : distance != 0) continue;
    const Value value = value_in(home, content);
    if (table->is_constant || !value.targets.empty()) result.join(value);
  }
  const bool is_inside = target.offset >= 0 && target.offset < home.types[table->type].size;
  if (table->is_constant && is_inside && !target.stride) {
    ++table_reads_;
    table_places_.insert(site_of(&list, target.offset));
  }
  if (!table->is_constant || is_bit_field(address) || (!is_inside && !target.stride)) {
    if (!result.points_to(Target::Kind::Function)) result.join(load_state(address));
  } else if (result.is_empty() || target.stride) {
    result.join(Value::of(0));
  }
  result.source = address.source;
  return result;
}

Value Evaluator::load_state(const Value& address) {
  Value result = Value::unknown();
  result.source = address.field ? address.field->key : address.source;
  const code::FieldRef field = result.loaded_from = address.field;
  if (!field) return result;
  const std::string& record = field.string(field.type(field->record)->record_name);
  const auto kind =
      llvm::find_if(table_kinds(), [&](const TableKind& known) { return known.record == record; });
  if (kind == table_kinds().end()) return result;

  if (&*kind == table_.kind && (field.name() == kind->native || field.name() == kind->compat)) {
    const code::SymbolRef handler = field.name() == kind->native ? table_.native : table_.compat;
    return handler ? Value::at({.kind = Target::Kind::Function, .symbol = handler}) : Value::of(0);
  }
  if (!llvm::is_contained(kind->bound, field.name())) return result;
  // A module can hold several drivers, and the nearest is taken.
  result = {};
  for (const BindingRef binding : linker_.bindings(field, *table_.file)) {
    const Value bound = value_in(*binding.file, binding.file->nodes[binding->value]);
    if (bound.number() && result.number()) {
      result = Value::of(std::max(*bound.number(), *result.number()));
    } else {
      result.join(bound);
    }
  }
  return result.is_empty() ? Value::of(0) : result;
}

Value Evaluator::load(const Node& node, const Value& address, code::TypeRef type, Need need) {
  const std::int64_t size = size_at(address, type);
  Value result;
  bool is_tracked = false;
  for (const Target& target : address.targets) {
    if (target.is_tracked()) {
      const Object* object = memory_.find(target);
      result.join(object ? load_cells(*object, address, target, size) : load_state(address));
      is_tracked = true;
    } else if (target.kind == Target::Kind::User && address.is_unlocked) {
      Span span = span_at(address, target, size);
      trace_.transfers.push_back({site_of(&node), span, /*is_outward=*/false, where(node)});
      result.join(read_from(span));
    } else if (target.kind == Target::Kind::Global) {
      result.join(load_global(node, address, target));
    }
  }
  if (address.targets.empty() || (address.rest == Value::Rest::Anything && !address.is_unlocked)) {
    result.join(load_state(address));
  }
  if (result.is_empty()) result = Value::unknown();
  for (std::int64_t& number : result.numbers) number = wrap(number, *type);
  if (!result.origins.empty() || (is_tracked && address.field))
    note_read(node, site_of(&node), result, need);

  if (type->kind != code::Type::Kind::Pointer) return result;
  if (const auto kept = kept_buffers_.find(result.source);
      kept != kept_buffers_.end() && result.targets.empty()) {
    return Value::at(kept->second);
  }
  const bool is_programs =
      result.is_exact() && address.field && address.field.type(address.field->record)->is_public;
  return type->is_user_address || is_programs ? as_user_address(std::move(result)) : result;
}

void Evaluator::store(const Node& node, const Value& address, code::TypeRef type, Value value) {
  if (!memory_.is_reached) return;
  if (value.is_empty()) value = Value::unknown();
  if (!value.source && value.origins.empty() && !address.targets.empty() &&
      (address.field || address.points_to(Target::Kind::User))) {
    value.source = site_of(&node);
  }
  const std::int64_t size = size_at(address, type);
  if (is_bit_field(address)) {
    value.numbers.clear();
    value.rest = Value::Rest::Anything;
    value.source = 0;
  }
  const bool is_sure = address.targets.size() == 1 && !is_bit_field(address);
  bool outlasts_call = address.targets.empty();
  for (const Target& target : address.targets) {
    const Cell cell{.begin = target.offset,
                    .end = target.offset + size,
                    .value = value,
                    .field = address.field};
    outlasts_call |= target.kind == Target::Kind::Heap || target.kind == Target::Kind::Global;
    if (target.kind == Target::Kind::User && address.is_unlocked) {
      const Span span = span_at(address, target, size);
      trace_.transfers.push_back({site_of(&node), span, /*is_outward=*/true, where(node)});
      write_cell(node, span, cell.part(cell.begin, cell.end, -cell.begin));
    } else if (target.is_tracked()) {
      Object& object = memory_.change(target);
      if (is_sure && !target.stride) object.erase(cell.begin, cell.end);
      object.is_blurred |= target.stride != 0;
      object.add(cell);
    }
  }
  if (!outlasts_call) return;
  const Site site = site_of(address.source);
  trace_.work.insert(&node);
  if (address.source && address.points_to(Target::Kind::Heap)) {
    note_read(node, site, value, Need::Certain);
  } else if (address.source) {
    note_use(node, site, value);
  }
  note_signed_use(node, value, *type);
  if (!address.points_to(Target::Kind::Heap)) escape(node, site, value, /*is_written=*/true, 0);
}

}  // namespace abiparity::audit
