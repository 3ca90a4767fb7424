// Expressions, and what they reveal about the command and the argument.

#include <llvm/Support/DJB.h>

#include "audit/evaluate/evaluator.hpp"

namespace abiparity::audit {
namespace {

using code::Op;
using code::Operator;
using Kind = code::Type::Kind;

/// A pointer to bytes or to void says nothing of what lies there.
bool describes_memory(code::TypeRef type) {
  return type && type->size != 1 && type->kind != Kind::Other;
}

}  // namespace

Value Evaluator::value_of(const Node& node, Need need) {
  if (!memory_.is_reached) return {};
  if (++steps_ > limits::steps) {
    add_gap(Gap::Kind::Steps, node, frame_->function.name(), /*takes_command=*/true);
    memory_ = {};
    return {};
  }
  switch (node.op) {
    case Op::Integer: {
      Value result = Value::of(node.value);
      if (node.detail) result.constant = {file_, &file().constants[node.detail]};
      return result;
    }
    case Op::Function:
      return Value::at(
          {.kind = Target::Kind::Function, .symbol = {file_, &file().symbols[node.detail]}});
    case Op::Address:
      return address_of(child(node, 0));
    case Op::Load: {
      Value address = address_of(child(node, 0));
      return type_of(node)->is_aggregate() ? address : load(node, address, type_of(node), need);
    }
    case Op::Cast:
      return cast(node, need);
    case Op::Binary: {
      Value left = value_of(child(node, 0));
      return operate(node, std::move(left), value_of(child(node, 1)), *type_of(child(node, 0)));
    }
    case Op::Not:
    case Op::And:
    case Op::Or: {
      Memory otherwise = split(node);
      Value result;
      if (memory_.is_reached) result.numbers.push_back(1);
      if (otherwise.is_reached) result.numbers.push_back(0);
      memory_.join(std::move(otherwise));
      return result;
    }
    case Op::Assign:
      return assign(node);
    case Op::Update: {
      const Value address = address_of(child(node, 0));
      const Value before = load(node, address, type_of(node), Need::Certain);
      const Value after = operate(node, before, value_of(child(node, 1)), *type_of(node));
      store(node, address, type_of(node), after);
      return node.detail ? before : after;
    }
    case Op::Initialize:
      initialize(node);
      return {};
    case Op::Call:
      return call(node);
    case Op::Unknown:
      return Value::unknown();
    default: {
      const Value result = execute(node);
      return result.is_empty() ? Value::unknown() : result;
    }
  }
}

Value Evaluator::address_of(const Node& object) {
  Value address;
  if (object.op == Op::Local) {
    address = Value::at({Target::Kind::Stack, frame_->base + object.detail});
  } else if (object.op == Op::Global) {
    const code::SymbolRef symbol{file_, &file().symbols[object.detail]};
    address = Value::at({.kind = Target::Kind::Global, .symbol = symbol});
    address.source = llvm::djbHash(symbol.name());
  } else if (object.op == Op::Member) {
    address = address_of(child(object, 0));
    const code::FieldRef field{file_, &file().fields[object.detail]};
    if (!address.record || address.in_record < 0 ||
        address.in_record + field.type(field->record)->size > address.record->size) {
      address.record = field.type(field->record);
      address.in_record = 0;
    }
    address.advance(static_cast<std::int64_t>(field->bit_offset / 8));
    address.field = field;
    address.source = field->key;
  } else {
    assert(object.op == Op::Dereference);
    address = value_of(child(object, 0));
    if (!describes_memory(type_of(object))) return address;
  }
  address.pointee = type_of(object);
  return address;
}

Value Evaluator::cast(const Node& node, Need need) {
  const code::TypeRef from = type_of(child(node, 0));
  const code::TypeRef to = type_of(node);
  const bool is_test = to->kind == Kind::Bool;
  Value value = value_of(child(node, 0), is_test ? Need::Certain : need);
  const Extension before = value.extension;
  if (from->kind == Kind::Pointer && describes_memory(from.type(from->element)) &&
      (!value.pointee || (value.pointee->kind != Kind::Array && !value.pointee->is_record()))) {
    value.pointee = from.type(from->element);
  }
  value = convert(std::move(value), *from, *to);
  if (before != value.extension && value.is_exact())
    note_read(node, site_of(&node), value, Need::Moved);
  if (value.is_argument()) {
    value.is_cast_to_long |= node.detail && to->is_signed && to->size == 8;
    if (before != value.extension && value.extension == Extension::Sign) {
      trace_.argument_extensions.insert(site_of(&node));
    }
  }
  if (to->kind != Kind::Pointer) return value;
  const code::TypeRef pointee = to.type(to->element);
  if (describes_memory(pointee) && (pointee->is_record() || !value.pointee)) {
    const bool is_same = value.pointee && value.pointee.string(value.pointee->spelling) ==
                                              pointee.string(pointee->spelling);
    if (!is_same) value.record = {};
    if (!is_same) value.field = {};
    value.pointee = pointee;
  }
  return to->is_user_address ? as_user_address(std::move(value)) : value;
}

Value Evaluator::offset_by(Value address, const Value& index, std::int64_t stride) {
  address.command_bits |= index.command_bits;
  address.is_computed = true;
  if (index.is_exact()) trace_.data_spans.insert(index.origins.begin(), index.origins.end());
  if (!address.numbers.empty() && address.targets.empty()) address.rest = Value::Rest::Anything;
  address.numbers.clear();
  if (index.number()) {
    address.advance(
        wrap(static_cast<std::int64_t>(static_cast<std::uint64_t>(*index.number()) * stride),
             {.is_signed = true, .size = 4}));
    return address;
  }
  stride = std::abs(stride);
  if (stride == 1 && index.factor > 1) stride = index.factor;
  // The second element stands for them all, since the first would hide a wrong distance.
  const bool is_single =
      address.pointee && address.pointee->kind == Kind::Array && address.pointee->count == 1;
  if (stride > 1 && !is_single) address.advance(stride);
  for (Target& target : address.targets) {
    target.stride = stride;
    if (target.kind != Target::Kind::User || stride > 1) continue;
    const bool is_tail = trace_.regions[target.index].kind == Region::Kind::Tail;
    target = {Target::Kind::User,
              is_tail ? target.index : region(Region::Kind::Tail, target.index)};
    address.record = address.pointee = {};
    address.field = {};
  }
  return address;
}

Value Evaluator::operate(const Node& node, Value left, const Value& right,
                         const code::Type& operands) {
  const Operator operation = node.arithmetic;
  if (is_comparison(operation)) {
    note_comparison(node, left, right, operands);
    return compute(operation, left, right, operands);
  }
  if (operation <= Operator::Remainder) {
    note_signed_use(node, left, operands);
    note_signed_use(node, right, operands);
  }
  const bool moves = operation == Operator::Add || operation == Operator::Subtract;
  if (node.value || (moves && !left.targets.empty() && right.targets.empty())) {
    const std::int64_t stride = std::max<std::int64_t>(node.value, 1);
    return offset_by(std::move(left), right, operation == Operator::Add ? stride : -stride);
  }
  return compute(operation, left, right, *type_of(node));
}

Value Evaluator::assign(const Node& node) {
  const code::TypeRef type = type_of(node);
  Value value = value_of(child(node, 1), Need::Moved);
  Value address = address_of(child(node, 0));
  if (type->is_aggregate()) {
    if (!value.pointee) value.pointee = type;
    copy(node, address, value, type->size);
    return address;
  }
  store(node, address, type, value);
  return value;
}

void Evaluator::initialize(const Node& node) {
  const Value whole = address_of(child(node, 0));
  const std::int64_t size = type_of(node)->size;
  if (size == 0) return;
  memory_.assign(whole.targets.front(), {.kind = Cell::Kind::Zero, .end = size});
  for (std::size_t i = 1; i < node.child_count && memory_.is_reached; ++i) {
    const Node& element = child(node, i);
    Value address = Value::at(whole.targets.front());
    address.record = type_of(node);
    address.advance(element.value);
    if (element.detail) address.field = {file_, &file().fields[element.detail]};
    const code::TypeRef type = address.pointee = type_of(element);
    const Value value = value_of(child(element, 0), Need::Moved);
    if (type->is_aggregate()) {
      copy(element, address, value, type->size);
    } else {
      store(element, address, type, value);
    }
  }
}

void Evaluator::note_candidate(const Node& node, const Value& command, const Value& other) {
  if (question_.aim != Question::Aim::Discover || !command.command_bits) return;
  if (!other.constant && !other.number()) return;
  trace_.candidates.push_back({.constant = other.constant,
                               .number = static_cast<std::uint32_t>(other.number().value_or(0)),
                               .bits = command.command_bits,
                               .where = where(node)});
}

void Evaluator::note_case(const Node& node, const Value& number, const Value& other) {
  if (!other.constant || !other.constant->is_ioctl || !number.number()) return;
  if (static_cast<std::uint32_t>(*number.number()) != other.constant->value) return;
  trace_.cases.push_back(
      {frame_->function.entry, other.constant, trace_.transfers.size(), where(node)});
}

void Evaluator::note_signed_use(const Node& node, const Value& operand, const code::Type& type) {
  if (operand.is_argument() && operand.extension == Extension::Zero && operand.is_cast_to_long &&
      type.is_signed && type.size == 8 && !refuses_negative_argument_) {
    trace_.unextended_argument = where(node);
  }
}

void Evaluator::note_comparison(const Node& node, const Value& left, const Value& right,
                                const code::Type& operands) {
  const bool is_equality =
      node.arithmetic == Operator::Equal || node.arithmetic == Operator::NotEqual;
  for (const auto& [value, other] : {std::tie(left, right), std::tie(right, left)}) {
    const std::optional<std::int64_t> number = other.number();
    if (value.is_argument() && value.extension == Extension::Zero && operands.size == 8 && number) {
      if (*number < 0 && (is_equality || operands.is_signed))
        trace_.unextended_argument = where(node);
      if (*number == 0 && operands.is_signed && !is_equality) sign_test_ = where(node);
    } else if (value.is_exact() && !value.is_argument() && number > 0) {
      const Operator is_short = &value == &left ? Operator::Less : Operator::Greater;
      if (is_equality || node.arithmetic == is_short) {
        trace_.size_tests.push_back({site_of(&node), value.origins.front(), *number, where(node)});
      }
    }
    if (is_equality) note_case(node, value, other);
    // A handler may put another number in the command's place, and search a table for that.
    if (is_equality && !value.command_bits && value.number() && other.constant &&
        other.constant->is_ioctl)
      ++command_tests_;
    if (!value.command_bits || operands.kind == Kind::Pointer) continue;
    const bool is_bound = !is_equality && value.command_bits & ordinal_bits && other.constant &&
                          other.constant->is_ioctl;
    if (is_bound) trace_.range_test = where(node);
    if (is_equality || is_bound) note_candidate(node, value, other);
    if (!(value.command_bits & ordinal_bits) || !is_equality) continue;
    // An entry that the command has picked is no part of the command.
    if (other.command_bits && !other.constant) continue;
    ++command_tests_;
    if (!other.is_known()) {
      if (!(other.constant && other.constant->is_ioctl) && other.origins.empty()) {
        add_gap(Gap::Kind::Comparison, node, other.loaded_from ? other.loaded_from.name() : "",
                true);
      }
      continue;
    }
    const bool matches =
        value.is_known() && compute(Operator::Equal, value, other, operands).number() != 0;
    const bool is_near = other.constant && other.constant->is_ioctl &&
                         ((other.constant->value ^ question_.command) & 0xffff) == 0;
    trace_.decisions.push_back({site_of(&node), matches,
                                matches || is_near ? other.constant : code::ConstantRef{},
                                value.command_bits, where(node)});
  }
}

}  // namespace abiparity::audit
