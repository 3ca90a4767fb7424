#include "unwinder.hpp"

#include <elf.h>

namespace pmu64 {
namespace {

// More than fit in a record. It also ends a loop through signal frames.
constexpr std::size_t most_frames = 16 * 1024;

constexpr UnwindMachine i386_machine{EM_386, false, 9, 4, 5, 8};
constexpr UnwindMachine x86_64_machine{EM_X86_64, true, 17, 7, 6, 16};
constexpr UnwindMachine arm_machine{EM_ARM, false, 16, 13, 11, 15};
constexpr UnwindMachine aarch64_machine{EM_AARCH64, true, 33, 31, 29, 32};

// The kernel's number for each of DWARF's. On Arm the two are the same.
constexpr std::array<std::uint8_t, 9> i386_numbers{0, 2, 3, 1, 7, 6, 4, 5, 8};
constexpr std::array<std::uint8_t, 17> x86_64_numbers{0,  3,  2,  1,  4,  5,  6,  7, 16,
                                                      17, 18, 19, 20, 21, 22, 23, 8};

void load_registers(const Registers& sampled, const UnwindMachine& machine, MachineState& state) {
  for (std::uint32_t number = 0; number < machine.register_count; ++number) {
    state.set(number, sampled.get(machine.elf_machine == EM_386      ? i386_numbers[number]
                                  : machine.elf_machine == EM_X86_64 ? x86_64_numbers[number]
                                                                     : number));
  }
}

// In an epilogue, tables still give the slot of a register that has been popped from it. Such slots
// lie below `popped_below`.
std::optional<std::uint64_t> value_in_caller(const SavedRegister& saved, std::uint64_t cfa,
                                             std::uint64_t popped_below,
                                             const MachineState& state) {
  using Place = SavedRegister::Place;
  const auto saved_at = [&](std::uint64_t slot) {
    return slot < popped_below ? state.get(saved.number) : state.word_at(slot);
  };
  if (saved.place == Place::at_offset) return saved_at(state.wrapped(cfa + saved.operand));
  if (saved.place == Place::in_register) return state.get(saved.operand);
  const auto result = state.evaluate(saved.expression, cfa);
  return result && saved.place == Place::at_expression ? saved_at(*result) : result;
}

// Makes `state` the caller's. Returns why it cannot, or StackEnd::complete. For want of more stack
// it leaves `state` as it was.
StackEnd step_out(const FrameRule& rule, const UnwindMachine& machine, bool after_call,
                  MachineState& state) {
  state.missed_a_word = false;
  const auto base = rule.cfa_expression.empty() ? state.get(rule.cfa_register)
                                                : state.evaluate(rule.cfa_expression, 0);
  if (!base)
    return state.missed_a_word ? StackEnd::stack_copy_too_small : StackEnd::no_unwind_information;
  const std::uint64_t cfa = state.wrapped(*base + rule.cfa_offset);
  const std::uint64_t stack_pointer = state.registers[machine.stack_pointer];

  // Every rule speaks of the callee's registers, so none is changed until all have been read.
  std::array<std::uint64_t, MachineState::most_registers> values;
  std::array<bool, MachineState::most_registers> is_known;
  bool saves_return_address = false;
  for (std::size_t index = 0; index < rule.saved.size(); ++index) {
    const SavedRegister& saved = rule.saved[index];
    saves_return_address = saves_return_address || saved.number == rule.return_register;
    const bool may_be_popped = !after_call && saved.number != machine.program_counter;
    const auto value = value_in_caller(saved, cfa, may_be_popped ? stack_pointer : 0, state);
    values[index] = value.value_or(0);
    is_known[index] = value.has_value();
  }
  // A function that has made a call must have put its own return address somewhere.
  if (after_call && !saves_return_address) return StackEnd::no_unwind_information;
  if (state.missed_a_word) return StackEnd::stack_copy_too_small;

  state.set(machine.stack_pointer, cfa);
  for (std::size_t index = 0; index < rule.saved.size(); ++index)
    state.set(rule.saved[index].number,
              is_known[index] ? std::optional(values[index]) : std::nullopt);
  const auto return_address = state.get(rule.return_register);
  if (!return_address || !state.get(machine.stack_pointer)) return StackEnd::bad_return_address;
  state.set(machine.program_counter, return_address);
  const bool moves_out =
      rule.is_signal_frame || cfa > stack_pointer || (cfa == stack_pointer && !after_call);
  return moves_out ? StackEnd::complete : StackEnd::bad_return_address;
}

}  // namespace

Unwinder::Unwinder(const TaskTable& tasks, ObjectStore& objects, std::string_view architecture,
                   std::endian order)
    : tasks_(tasks),
      rules_(objects),
      is_x86_(architecture.starts_with("x86") || architecture.ends_with("86")),
      is_arm_(architecture.starts_with("arm") || architecture.starts_with("aarch64")),
      order_(order) {}

StackEnd Unwinder::unwind(std::uint32_t pid, const Registers& registers, Bytes stack,
                          StackWalk& walk, std::vector<UnwoundFrame>& frames) {
  frames.clear();
  if (registers.abi() == RegisterAbi::none) return StackEnd::complete;  // A kernel thread.
  if (!is_x86_ && !is_arm_) return StackEnd::no_unwind_information;
  const bool is_64_bit = registers.abi() == RegisterAbi::bits64;
  const UnwindMachine& machine = is_x86_ ? (is_64_bit ? x86_64_machine : i386_machine)
                                         : (is_64_bit ? aarch64_machine : arm_machine);
  walk = {&machine, {.is_64_bit = is_64_bit, .stack = stack, .order = order_}, pid};
  MachineState& state = walk.state;
  load_registers(registers, machine, state);
  if (!state.get(machine.stack_pointer) || !state.get(machine.program_counter))
    return StackEnd::no_unwind_information;
  state.stack_start = walk.stack_pointer();
  walk.address = state.registers[machine.program_counter];
  const StackEnd end = go_on(walk, frames);
  if (end != StackEnd::bad_return_address || frames.size() != 1 || !is_x86_) return end;
  load_registers(registers, machine, state);
  walk.address = state.registers[machine.program_counter];
  walk.place = {.distrusts_table = true};
  frames.clear();
  const StackEnd second_end = go_on(walk, frames);
  return second_end == StackEnd::no_unwind_information ? end : second_end;
}

StackEnd Unwinder::go_on(StackWalk& walk, std::vector<UnwoundFrame>& frames) {
  const UnwindMachine& machine = *walk.machine;
  MachineState& state = walk.state;
  FramePlace& place = walk.place;
  for (std::uint64_t& address = walk.address; frames.size() < most_frames;) {
    const Mapping* mapping = tasks_.find_user(walk.pid, address - (place.after_call ? 1 : 0));
    if (mapping == nullptr || !mapping->executable) {
      if (!frames.empty()) break;
      frames.push_back({address, walk.stack_pointer()});
      return StackEnd::no_unwind_information;
    }
    place.file_offset = mapping->offset_of(address);
    const FrameRule* rule = rules_.find(*mapping->object, machine, place);
    if (rule != nullptr && rule->is_no_frame) break;
    // A handler returns to the very start of the code that ends the signal; nothing called from
    // there.
    const bool is_call = place.after_call && (rule == nullptr || !rule->is_signal_frame);
    frames.push_back({address - (is_call ? 1 : 0), walk.stack_pointer()});
    if (rule == nullptr) return StackEnd::no_unwind_information;
    if (rule->is_outermost) return StackEnd::complete;
    if (rule->is_frame_pointer_chain && place.after_call &&
        state.get(machine.frame_pointer) == 0U && mapping->object->kind == CodeObject::Kind::file) {
      return StackEnd::complete;
    }
    if (const StackEnd end = step_out(*rule, machine, place.after_call, state);
        end != StackEnd::complete)
      return end;

    address = state.registers[machine.program_counter];
    // Some runtimes end a thread's stack with a return address of 0. A guessed rule may only
    // stumble on one.
    if (address == 0 && rule->is_from_table && place.after_call) return StackEnd::complete;
    place = {.after_call = !rule->is_signal_frame};
    if (machine.elf_machine == EM_ARM) {
      constexpr std::uint64_t thumb_state = 1U << 5;
      place.is_thumb = place.after_call
                           ? (address & 1) != 0
                           : (state.get(arm_status_register).value_or(0) & thumb_state) != 0;
      address &= ~std::uint64_t{1};
    } else if (machine.elf_machine == EM_AARCH64) {
      // Pointer authentication signs a return address in the bits that no user address has.
      address &= ~std::uint64_t{0} >> std::countl_zero(state.stack_start | std::uint64_t{1} << 38);
    }
  }
  return StackEnd::bad_return_address;
}

}  // namespace pmu64
