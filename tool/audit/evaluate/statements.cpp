// Control flow. A jump leaves its memory at a label, and code that no path reaches is walked only
// to find such labels. So each statement is evaluated once, however many paths lead to it.

#include "audit/evaluate/evaluator.hpp"

namespace abiparity::audit {
namespace {

using code::Op;
using code::Operator;

/// A loop with a known count is run this often, or until it has cost this many steps. One that
/// searches a table for the command is run to its end.
constexpr std::size_t max_turns = 8;
constexpr std::size_t max_loop_steps = 1500;
constexpr std::size_t max_search_turns = 1024;

bool is_refusal(const code::File& file, const code::Node& node) {
  if (node.op == Op::Goto) return true;
  if (node.op == Op::Block && node.child_count) {
    return is_refusal(file, file.child(node, node.child_count - 1));
  }
  return node.op == Op::Return && file.child(node, 0).op == Op::Integer &&
         file.child(node, 0).value < 0;
}

}  // namespace

Value Evaluator::execute(const Node& node) {
  if (!memory_.is_reached && !node.holds_label) return {};
  switch (node.op) {
    case Op::Block:
      return run_block(node);
    case Op::If:
      return run_if(node);
    case Op::Loop:
      run_loop(node);
      return {};
    case Op::Switch:
      run_switch(node);
      return {};
    case Op::Label:
      if (auto arrival = frame_->jumps.extract(node.detail))
        memory_.join(std::move(arrival.mapped()));
      return {};
    case Op::Goto:
      jump(node.detail, std::exchange(memory_, {}));
      return {};
    case Op::Return: {
      Value result = value_of(child(node, 0), Need::Certain);
      if (!memory_.is_reached) return {};
      if (const code::TypeRef type = type_of(child(node, 0)); type->is_record()) {
        // The record must outlive this frame.
        const Value kept = allocate(/*is_zeroed=*/false);
        for (const Cell& cell : contents(result, type->size)) {
          memory_.change(kept.targets[0]).add(cell);
        }
        result = kept;
      }
      frame_->result.join(result);
      frame_->returned.join(std::exchange(memory_, {}));
      return {};
    }
    case Op::Unreachable:
      memory_ = {};
      return {};
    default:
      return value_of(node);
  }
}

Value Evaluator::run_block(const Node& node) {
  if (node.child_count == 0) return {};
  for (std::size_t i = 0; i + 1 < node.child_count; ++i) {
    if (memory_.is_reached || child(node, i).holds_label) execute(child(node, i));
  }
  return execute(child(node, node.child_count - 1));
}

Value Evaluator::run_if(const Node& node) {
  sign_test_.reset();
  Memory otherwise = split(child(node, 0));
  if (const std::optional<Where> test = std::exchange(sign_test_, std::nullopt)) {
    // A negative argument that is refused anyway loses nothing by turning into a large one.
    refuses_negative_argument_ |= is_refusal(file(), child(node, 1));
    if (!refuses_negative_argument_) trace_.unextended_argument = test;
  }
  Value result = execute(child(node, 1));
  if (!memory_.is_reached) result = {};
  std::swap(memory_, otherwise);
  const Value other = execute(child(node, 2));
  if (memory_.is_reached) result.join(other);
  memory_.join(std::move(otherwise));
  return result;
}

void Evaluator::run_loop(const Node& node) {
  const std::size_t first_step = steps_;
  const std::size_t first_test = command_tests_;
  Memory after;
  bool is_widened = false;
  for (std::size_t turn = 0;; ++turn) {
    const Memory before = memory_;
    const std::size_t tests_before = command_tests_;
    const std::size_t reads_before = table_reads_;
    bool is_undecided = false;
    if (turn > 0 || !node.detail) {
      Memory leaving = split(child(node, 0));
      is_undecided = leaving.is_reached && memory_.is_reached;
      after.join(std::move(leaving));
    }
    execute(child(node, 1));
    execute(child(node, 2));
    if (!memory_.is_reached) break;
    if (is_widened) {
      after.join(split(child(node, 0)));
      break;
    }
    const bool is_search = command_tests_ > first_test;
    // A search that may be over still goes on to each entry, so that no ioctl is missed.
    if (command_tests_ > tests_before && table_reads_ > reads_before) is_undecided = false;
    if (is_undecided || turn >= (is_search ? max_search_turns : max_turns) ||
        (!is_search && steps_ - first_step > max_loop_steps)) {
      memory_.join(before, /*widens=*/true);
      is_widened = true;
    }
  }
  memory_ = std::move(after);
}

void Evaluator::jump(Id label, Memory memory) {
  if (memory.is_reached) frame_->jumps[label].join(std::move(memory));
}

void Evaluator::run_switch(const Node& node) {
  if (memory_.is_reached) {
    const Value subject = value_of(child(node, 0));
    const code::Type& type = *type_of(child(node, 0));
    Decision decision{.site = site_of(&node),
                      .bits = subject.command_bits,
                      .where = where(node),
                      .switch_line = node.place.line};
    auto unmatched = subject.numbers;
    for (std::size_t i = 2; i < node.child_count; ++i) {
      const Node& entry = child(node, i);
      const Value lowest = value_of(child(entry, 0));
      const auto is_covered = [&](std::int64_t number) {
        return number >= wrap(child(entry, 0).value, type) &&
               number <= wrap(child(entry, 1).value, type);
      };
      note_candidate(entry, subject, lowest);
      note_case(entry, subject, lowest);
      const bool is_range = child(entry, 0).value != child(entry, 1).value;
      if (is_range && subject.command_bits & ordinal_bits && !subject.is_known())
        trace_.range_test = where(entry);
      const bool matches = llvm::any_of(subject.numbers, is_covered);
      if (matches || !subject.is_known()) jump(entry.detail, memory_);
      llvm::erase_if(unmatched, is_covered);
      const bool is_near = lowest.constant && lowest.constant->is_ioctl &&
                           ((lowest.constant->value ^ question_.command) & 0xffff) == 0;
      if (matches) decision.where = where(entry);
      if (matches || (is_near && !decision.matches)) decision.constant = lowest.constant;
      decision.matches |= matches;
    }
    if (subject.command_bits & ordinal_bits) trace_.decisions.push_back(decision);
    if (!unmatched.empty() || !subject.is_known() || subject.is_empty()) jump(node.detail, memory_);
    memory_ = {};
  }
  execute(child(node, 1));
}

Memory Evaluator::split(const Node& condition) {
  if (!memory_.is_reached) return {};
  if (condition.op == Op::Not) {
    Memory otherwise = split(child(condition, 0));
    std::swap(memory_, otherwise);
    return otherwise;
  }
  if (condition.op == Op::And) {
    Memory otherwise = split(child(condition, 0));
    otherwise.join(split(child(condition, 1)));
    return otherwise;
  }
  if (condition.op == Op::Or) {
    Memory undecided = split(child(condition, 0));
    Memory holding = std::exchange(memory_, std::move(undecided));
    Memory otherwise = split(child(condition, 1));
    memory_.join(std::move(holding));
    return otherwise;
  }
  if (condition.op == Op::Cast && (type_of(condition)->size >= type_of(child(condition, 0))->size ||
                                   type_of(condition)->kind == code::Type::Kind::Bool)) {
    return split(child(condition, 0));
  }

  const bool compares = condition.op == Op::Binary && is_comparison(condition.arithmetic);
  const Node& operand = compares ? child(condition, 0) : condition;
  const code::Type& type = *type_of(operand);
  const Operator operation = compares ? condition.arithmetic : Operator::NotEqual;
  const Value left = value_of(operand);
  const Value right = compares ? value_of(child(condition, 1)) : Value::of(0);
  if (!memory_.is_reached) return {};
  if (compares) note_comparison(condition, left, right, type);
  const Value outcome = compute(operation, left, right, type);
  if (outcome.number() == 1) return {};
  if (outcome.number() == 0) return std::exchange(memory_, {});
  Memory otherwise = memory_;
  if (right.number()) narrow_variable(operand, operation, *right.number(), type, otherwise);
  return otherwise;
}

void Evaluator::narrow_variable(const Node& operand, Operator operation, std::int64_t number,
                                const code::Type& type, Memory& otherwise) {
  if (operand.op == Op::Cast && type_of(child(operand, 0))->size <= type.size) {
    return narrow_variable(child(operand, 0), operation, number, type, otherwise);
  }
  if ((operand.op != Op::Load && operand.op != Op::Assign) || child(operand, 0).op != Op::Local)
    return;
  const Target variable{Target::Kind::Stack, frame_->base + child(operand, 0).detail};
  const Object* object = memory_.find(variable);
  if (!object || object->is_blurred || object->cells.size() != 1) return;
  const Cell cell = object->cells.front();
  if (cell.kind != Cell::Kind::Scalar) return;
  for (const bool outcome : {true, false}) {
    Cell narrowed = cell;
    narrowed.value = narrow(cell.value, operation, number, type, outcome);
    if (!narrowed.value.is_empty()) (outcome ? memory_ : otherwise).assign(variable, narrowed);
  }
}

}  // namespace abiparity::audit
