#include "kernel_audit/verdict/program_input.hpp"

#include "kernel_audit/ir/tree_walk.hpp"

#include "kernel_audit/verdict/witness.hpp"

namespace abiparity::audit {
namespace {

using symbolic::ObjectId;
using symbolic::Term;
using Value = ProgramInput::Value;

/// Of plain bytes, only so many are looked at. The rest stay zero.
constexpr std::int64_t max_plain_bytes = 1024;

class InputReader {
 public:
  InputReader(symbolic::World& world, const Reading& reading, const symbolic::Trace& native,
              symbolic::Model& model)
      : world_(world), reading_(reading), model_(model), uses_(region_uses(world, native)) {
    for (const symbolic::Reference& it : native.references) {
      if (model.holds(it.guard) && !llvm::is_contained(regions_, it.region))
        regions_.push_back(it.region);
    }
  }

  /// For memory that the run may use, though it does not on the model's path.
  void add_region(ObjectId id) {
    if (uses_.contains(id) && !llvm::is_contained(regions_, id)) regions_.push_back(id);
  }

  Value in_register(const std::string& name, Term narrow, Term native, Term compat) {
    Value value{.name = name, .native = model_.value_of(native), .compat = model_.value_of(compat)};
    for (const auto& [index, id] : llvm::enumerate(regions_)) {
      if (world_[id].key == narrow) value.target = index;
    }
    return value;
  }

  std::vector<ProgramInput::Region> regions() {
    std::vector<ProgramInput::Region> result;
    result.reserve(regions_.size());
    for (const ObjectId id : regions_) result.push_back(region(id));
    return result;
  }

 private:
  ProgramInput::Region region(ObjectId id) {
    ProgramInput::Region result;
    std::int64_t touched = 0;
    for (const RegionUse::Touch& touch : uses_[id].touches) {
      if (model_.holds(touch.move->guard)) touched = std::max(touched, end_of(touch));
    }
    std::pair<std::int64_t, std::int64_t> plain;
    if (const auto found = reading_.layout.regions.find(id);
        found != reading_.layout.regions.end()) {
      const RegionLayout& layout = found->second;
      for (const Cell& cell : layout.cells) {
        if (result.type.empty()) result.type = cell.type;
        if (!cell.is_number) add_bytes(id, cell.name, cell.native, cell.compat.offset, result);
        if (cell.is_number)
          add(id, {cell.name, cell.native, cell.compat, 0, 0, {}, cell.is_signed}, result);
      }
      plain = layout.payload.value_or(layout.ends.back());
      result.is_whole = !layout.payload && !layout.is_open_array;
      touched = std::max(touched, layout.native_size());
    }
    add_bytes(id, "", {plain.first, touched - plain.first}, plain.second, result);
    result.native_size = touched;
    result.compat_size = touched - plain.first + plain.second;
    return result;
  }

  std::int64_t end_of(const RegionUse::Touch& touch) {
    return touch.offset + static_cast<std::int64_t>(std::min<std::uint64_t>(
                              model_.value_of(touch.move->size), symbolic::unbounded));
  }

  std::optional<std::size_t> target_at(ObjectId holder, std::int64_t offset) {
    for (const auto& [index, id] : llvm::enumerate(regions_)) {
      const Term key = world_[id].key;
      if (key->kind == symbolic::Kind::Read && key->a == world_[holder].initial->background() &&
          key->offset() == offset)
        return index;
    }
    return std::nullopt;
  }

  void add_bytes(ObjectId id, const std::string& name, ByteSpan native, std::int64_t compat,
                 ProgramInput::Region& region) {
    const std::int64_t size = std::min(native.size, max_plain_bytes);
    for (std::int64_t at = 0, step = 0; at < size; at += step) {
      step = size - at >= 4 ? 4 : 1;
      add(id,
          {step == size ? name : text("{0}+{1}", name, at),
           {native.offset + at, step},
           {compat + at, step}},
          region);
    }
  }

  void add(ObjectId id, Value value, ProgramInput::Region& region) {
    const auto load = [&](const Reading::Side& side, ByteSpan span) {
      const auto own = side.memory.find(id);
      const symbolic::Bytes& bytes = own == side.memory.end() ? *world_[id].initial : *own->second;
      return model_.value_of(bytes.load(world_.terms, span.offset, span.size));
    };
    value.native = load(reading_.native, value.native_bytes);
    value.compat = load(reading_.compat, value.compat_bytes);
    value.target = target_at(id, value.native_bytes.offset);
    value.is_output = llvm::any_of(uses_[id].touches, [&](const RegionUse::Touch& touch) {
      return touch.is_write && touch.offset <= value.native_bytes.offset &&
             value.native_bytes.offset < end_of(touch) && model_.holds(touch.move->guard);
    });
    const bool is_member = value.name.find('+') == std::string::npos;
    if (value.native || value.target || value.is_output || is_member)
      region.values.push_back(std::move(value));
  }

  symbolic::World& world_;
  const Reading& reading_;
  symbolic::Model& model_;
  RegionUses uses_;
  std::vector<ObjectId> regions_;
};

/// The number that an initializer gives the member `family`, or 0.
std::int64_t family_in(const code::File& file, const code::Node& node) {
  if (node.op == code::Op::Element && file.strings[file.fields[node.detail].name] == "family") {
    const code::Node& value = uncast(file, file.child(node, 0));
    return value.op == code::Op::Integer ? value.value : 0;
  }
  for (std::size_t index = 0; index < node.child_count; ++index) {
    if (const std::int64_t family = family_in(file, file.child(node, index))) return family;
  }
  return 0;
}

/// That of the table of socket operations in which a function of the run stands, or 0.
std::int64_t family_of(const symbolic::Trace& trace) {
  for (const symbolic::Frame& frame : llvm::drop_begin(trace.frames)) {
    const code::File& file = *frame.function.file;
    for (const code::Binding& it : file.bindings) {
      const code::Node& value = file.nodes[it.value];
      if (value.op == code::Op::Function && &file.symbols[value.detail] == frame.function.entry &&
          file.strings[file.types[file.fields[it.field].record].record_name] == "struct proto_ops")
        return family_in(file, file.nodes[file.symbols[it.owner].body]);
    }
  }
  return 0;
}

}  // namespace

std::shared_ptr<const ProgramInput> input_of(symbolic::World& world, const Registers& registers,
                                             const Reading& reading, const symbolic::Trace& native,
                                             symbolic::Model& model, Term outcome) {
  InputReader reader(world, reading, native, model);
  reader.add_region(registers.region);
  ProgramInput input{.regions = reader.regions()};
  input.registers.push_back(reader.in_register("argument", registers.argument,
                                               reading.native.argument, reading.compat.argument));
  if (registers.length) {
    input.registers.push_back(reader.in_register("length", registers.length, reading.native.length,
                                                 reading.compat.length));
  }
  for (const auto& [other, wide, narrow] :
       llvm::zip(registers.others, reading.native.others, reading.compat.others)) {
    Value& value = input.registers.emplace_back(reader.in_register(
        other.name, world.terms.resize(value_in(world.terms, other), 32), wide, narrow));
    value.compat_bytes.size = other.bytes;
  }
  input.family = family_of(native);
  input.is_decisive = outcome && llvm::all_of(reads_in(outcome, &model), is_input);
  return std::make_shared<const ProgramInput>(std::move(input));
}

}  // namespace abiparity::audit
