#include "arm_code_walk.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "arm_exidx.hpp"
#include "arm_instruction.hpp"

namespace pmu64 {
namespace {

// What a register holds, in terms of the registers and the memory where the walk began.
struct Symbolic {
  enum class Kind : std::uint8_t { unknown, sum, loaded };  // base + offset, or the word there.

  Kind kind = Kind::unknown;
  std::uint32_t base = 0;
  std::uint32_t offset = 0;

  static Symbolic initial(std::uint32_t number) { return {Kind::sum, number}; }
  Symbolic plus(std::int32_t more) const {
    if (more == 0) return *this;
    return kind == Kind::sum ? Symbolic{kind, base, offset + more} : Symbolic{};
  }
  std::int32_t distance_from(const Symbolic& other) const {
    return static_cast<std::int32_t>(offset - other.offset);
  }
  bool operator==(const Symbolic&) const = default;
};

// Other instructions than those decoded may write to any register, but they leave alone the stack
// pointer and a frame pointer that is in use. Compilers take r7 or fp for that, and assembly any.
bool may_point_to_frame(const Symbolic& value) { return value.kind == Symbolic::Kind::sum; }

struct Path {
  std::uint32_t address = 0;
  std::array<Symbolic, 16> registers;
  std::vector<std::pair<Symbolic, Symbolic>> stores;  // Where and what, oldest first.
  // The last comparison, which before a switch says how many cases that has.
  std::pair<std::uint32_t, std::uint32_t> compared{arm::pc, 0};
  std::uint32_t if_then = 0;  // T32's ITSTATE.
  // The condition that this path takes to hold, through one run of conditional instructions.
  std::uint32_t assumed = ArmInstruction::always;

  Symbolic word_at(const Symbolic& place) const {
    if (!may_point_to_frame(place)) return {};
    const auto stored = std::find_if(stores.rbegin(), stores.rend(),
                                     [&](const auto& one) { return one.first == place; });
    return stored != stores.rend() ? stored->second
                                   : Symbolic{Symbolic::Kind::loaded, place.base, place.offset};
  }

  // Whether `value` is a register of the caller's that has not been saved before.
  bool is_first_save(const Symbolic& value) const {
    return value == Symbolic::initial(value.base) && value.base >= 4 &&
           std::ranges::none_of(stores, [&](const auto& one) { return one.second == value; });
  }

  void transfer(const ArmInstruction& instruction, bool only_saves) {
    const bool in_frame = instruction.base == arm::sp || instruction.base == 11;
    const Symbolic base = in_frame ? registers[instruction.base] : Symbolic{};
    Symbolic place = base.plus(instruction.offset);
    if (instruction.write_back != 0)
      registers[instruction.base] = base.plus(instruction.write_back);
    for (const std::uint32_t number : instruction.registers) {
      if (instruction.kind == ArmInstruction::Kind::load) {
        registers[number] = word_at(place);
      } else if (may_point_to_frame(place) && (!only_saves || is_first_save(registers[number]))) {
        stores.emplace_back(place, registers[number]);
      }
      place = place.plus(instruction.register_size);
    }
  }
};

// Takes each instruction once. What follows a call comes last, since the call may never return and
// then anything may follow it.
class CodeWalk {
 public:
  enum class From : std::uint8_t { entry, sample, return_address };
  enum class Moment : std::uint8_t { before_instruction, met_again, has_set_pc };

  CodeWalk(const ElfFile& file, const ArmPlace& place, From from)
      : file_(file), place_(place), from_(from) {
    Path& path =
        paths_.emplace_back(Path{from == From::entry ? place.function_start : place.address});
    for (std::uint32_t number = 0; number < arm::pc; ++number)
      path.registers[number] = Symbolic::initial(number);
    if (from == From::return_address) path.registers[arm::lr] = {};
  }

  // Ends when `judge(path, moment)` is true.
  template <class Judge>
  void run(std::size_t most_steps, Judge judge) {
    for (std::size_t steps = 0; steps < most_steps; ++steps) {
      std::deque<Path>& queue = paths_.empty() ? after_calls_ : paths_;
      if (queue.empty()) return;
      Path path = std::move(queue.front());
      queue.pop_front();
      if (literals_.contains(path.address)) continue;
      const bool is_new = seen_.insert(std::uint64_t{path.assumed} << 32 | path.address).second;
      const auto instruction = decode_arm(file_.bytes_at(path.address), path.address, place_.isa);
      if (!instruction || is_next_function(*instruction, path)) continue;
      if (judge(path, is_new ? Moment::before_instruction : Moment::met_again)) return;
      if (is_new && step(*instruction, path) && judge(path, Moment::has_set_pc)) return;
    }
  }

  const std::unordered_set<std::uint32_t>& literals() const { return literals_; }

 private:
  // No function saves lr after a call of its own has overwritten it.
  static bool is_next_function(const ArmInstruction& instruction, const Path& path) {
    return path.registers[arm::lr].kind == Symbolic::Kind::unknown && pushes_lr(instruction);
  }

  // Queues what may follow. True instead if the instruction has set pc from a register or memory.
  bool step(ArmInstruction instruction, Path& path) {
    if (path.if_then != 0) {
      instruction.condition = std::min(path.if_then >> 4, ArmInstruction::always);
      path.if_then =
          (path.if_then & 7) == 0 ? 0 : (path.if_then & 0xe0) | (path.if_then << 1 & 0x1f);
    }
    if (instruction.kind == ArmInstruction::Kind::table &&
        path.compared.first == instruction.base &&
        path.compared.second < instruction.destinations.size()) {
      const std::uint32_t cases = path.compared.second + 1;
      instruction.literal_size = instruction.literal_size / instruction.destinations.size() * cases;
      instruction.destinations.resize(cases);
    }
    for (std::uint32_t at = 0; at < instruction.literal_size; at += 2)
      literals_.insert(instruction.literal + at);
    path.address += instruction.size;
    const std::uint32_t opposite = instruction.condition ^ 1;
    if (instruction.condition == ArmInstruction::always) {
      path.assumed = ArmInstruction::always;
    } else if (path.assumed != instruction.condition) {
      const bool is_ruled_out = path.assumed == opposite;
      Path skipping = path;
      skipping.assumed = opposite;
      go_on(std::move(skipping), paths_);
      if (is_ruled_out) return false;
      path.assumed = instruction.condition;
    }
    return execute(instruction, path);
  }

  bool execute(const ArmInstruction& instruction, Path& path) {
    using Kind = ArmInstruction::Kind;
    auto& registers = path.registers;
    switch (instruction.kind) {
      case Kind::assign:
      case Kind::overwrite:
        registers[instruction.target] = instruction.kind == Kind::assign
                                            ? registers[instruction.base].plus(instruction.offset)
                                            : Symbolic{};
        if (instruction.target == arm::pc) return true;
        break;
      case Kind::load:
      case Kind::store:
        path.transfer(instruction, from_ == From::entry);
        if (instruction.kind == Kind::load &&
            std::ranges::count(instruction.registers, arm::pc) > 0)
          return true;
        break;
      case Kind::call:
        registers[0] = registers[1] = registers[2] = registers[3] = registers[12] =
            registers[arm::lr] = {};
        go_on(std::move(path), after_calls_);
        return false;
      case Kind::compare:
        path.compared = {instruction.target, instruction.offset};
        break;
      case Kind::table:
      case Kind::jump:
      case Kind::branch:
        for (const std::uint32_t destination : instruction.destinations) {
          const bool is_outside =
              destination < place_.function_start || destination >= place_.function_end;
          if (from_ != From::entry || !is_outside)
            paths_.push_back({destination, registers, path.stores, path.compared});
        }
        if (instruction.kind != Kind::branch) return false;
        break;
      case Kind::if_then:
        path.if_then = instruction.offset;
        break;
      case Kind::trap:
        return false;
      case Kind::other:
        break;
    }
    go_on(std::move(path), paths_);
    return false;
  }

  // A call that never returns may be a function's last instruction.
  void go_on(Path path, std::deque<Path>& queue) const {
    if (path.address != place_.function_end) queue.push_back(std::move(path));
  }

  const ElfFile& file_;
  const ArmPlace& place_;
  From from_;
  std::deque<Path> paths_;
  std::deque<Path> after_calls_;
  std::unordered_set<std::uint64_t> seen_;
  std::unordered_set<std::uint32_t> literals_;
};

// The rule for a path that leaves its function for the address `destination`.
std::optional<FrameRule> rule_at_return(const Path& path, const Symbolic& destination) {
  const Symbolic& stack = path.registers[arm::sp];
  if (!may_point_to_frame(stack) ||
      (stack.base == arm::sp && static_cast<std::int32_t>(stack.offset) < 0))
    return std::nullopt;
  FrameRule rule{.cfa_register = stack.base,
                 .cfa_offset = static_cast<std::int32_t>(stack.offset),
                 .return_register = arm::lr};
  const auto restore = [&](std::uint32_t number, const Symbolic& value) {
    if (value.kind != Symbolic::Kind::loaded || value.base != stack.base) return false;
    rule.saved.push_back({number, SavedRegister::Place::at_offset, value.distance_from(stack)});
    return true;
  };
  for (std::uint32_t number = 4; number <= 11; ++number) restore(number, path.registers[number]);
  if (destination != Symbolic::initial(arm::lr) && !restore(arm::lr, destination))
    return std::nullopt;
  return rule;
}

// The rule for a path that has come from its function's entry, where sp was the CFA.
std::optional<FrameRule> rule_since_entry(const Path& path) {
  const auto in_frame = [](const Symbolic& value) {
    return value.kind == Symbolic::Kind::sum && value.base == arm::sp;
  };
  constexpr std::array<std::uint32_t, 6> anchors{arm::sp, 7, 11, 10, 9, 8};
  const auto* anchor = std::ranges::find_if(
      anchors, [&](std::uint32_t number) { return in_frame(path.registers[number]); });
  if (anchor == anchors.end()) return std::nullopt;
  FrameRule rule{.cfa_register = *anchor,
                 .cfa_offset = Symbolic{}.distance_from(path.registers[*anchor]),
                 .return_register = arm::lr};
  bool has_return_address = path.registers[arm::lr] == Symbolic::initial(arm::lr);
  for (const std::uint32_t number : {4U, 5U, 6U, 7U, 8U, 9U, 10U, 11U, arm::lr}) {
    const auto saved = std::ranges::find_if(path.stores, [&](const auto& store) {
      return in_frame(store.first) && store.second == Symbolic::initial(number);
    });
    if (saved == path.stores.end()) continue;
    rule.saved.push_back(
        {number, SavedRegister::Place::at_offset, static_cast<std::int32_t>(saved->first.offset)});
    has_return_address = has_return_address || number == arm::lr;
  }
  return has_return_address ? std::optional(rule) : std::nullopt;
}

}  // namespace

bool pushes_lr(const ArmInstruction& instruction) {
  return instruction.kind == ArmInstruction::Kind::store && instruction.base == arm::sp &&
         instruction.write_back < 0 && std::ranges::count(instruction.registers, arm::lr) > 0;
}

WaysOut walk_to_return(const ElfFile& file, const ArmPlace& place, bool after_call,
                       std::size_t most_steps) {
  WaysOut ways;
  CodeWalk(file, place, after_call ? CodeWalk::From::return_address : CodeWalk::From::sample)
      .run(most_steps, [&](const Path& path, CodeWalk::Moment moment) {
        if (moment != CodeWalk::Moment::has_set_pc) return false;
        ways.at_return = rule_at_return(path, path.registers[arm::pc]);
        if (!ways.at_tail_call) ways.at_tail_call = rule_at_return(path, path.registers[arm::lr]);
        return ways.at_return.has_value();
      });
  return ways;
}

ArmFunction::ArmFunction(const ElfFile& file, const ArmPlace& place) : bounds_(place) {
  constexpr std::size_t most_steps = 200'000;
  std::unordered_map<std::uint32_t, std::uint16_t> reached;
  CodeWalk walk(file, place, CodeWalk::From::entry);
  walk.run(most_steps, [&](const Path& path, CodeWalk::Moment moment) {
    const std::optional<FrameRule> rule = rule_since_entry(path);
    if (moment == CodeWalk::Moment::has_set_pc) {
      const bool holds_frame = rule && (rule->cfa_register != arm::sp || rule->cfa_offset > 0) &&
                               path.registers[arm::pc] != Symbolic::initial(arm::lr);
      if (holds_frame && !at_computed_jump_) at_computed_jump_ = rule;
      return false;
    }
    has_fixed_frame_ = has_fixed_frame_ && rule && rule->cfa_register == arm::sp;
    const auto known = std::ranges::find(rules_, rule);
    reached.try_emplace(path.address, known - rules_.begin());
    if (known == rules_.end()) rules_.push_back(rule);
    return rules_.size() > 1000;  // It is no function.
  });
  places_.assign(reached.begin(), reached.end());
  for (const std::uint32_t literal : walk.literals()) places_.emplace_back(literal, is_literal);
  std::ranges::sort(places_);
}

std::optional<std::uint16_t> ArmFunction::index_at(std::uint32_t address) const {
  const auto found = std::ranges::lower_bound(places_, std::pair(address, std::uint16_t{0}));
  if (found == places_.end() || found->first != address) return std::nullopt;
  return found->second;
}

std::optional<FrameRule> ArmFunction::rule_at(std::uint32_t address) const {
  const std::uint16_t index = index_at(address).value_or(is_literal);
  return index == is_literal ? std::nullopt : rules_[index];
}

// The top byte of an A32 word holds its condition, mostly "always", and its group. In T32 code that
// byte is seldom one of A32's usual ones.
bool looks_like_thumb(const ElfFile& file, std::uint64_t address) {
  if (address % 4 != 0) return true;
  const auto text = file.section(".text");
  int for_a32 = 0;
  for (std::uint64_t place = address - 32; place != address + 96; place += 4) {
    const Bytes code = file.bytes_at(place);
    // The PLT before it is A32 in any case.
    if (code.size() < 4 || (text && text->holds(address) && !text->holds(place))) continue;
    const int top = std::to_integer<int>(code[3]);
    const int group = top & 15;
    const bool is_near_branch =
        group == 10 && (code[2] == std::byte{0} || code[2] == std::byte{0xff});
    const bool is_either = top >> 4 == 15 ? group >= 2 && group <= 5 : group <= 3 || group == 5;
    for_a32 += top >> 4 == 14 ? (group <= 5 ? 3 : 1) : is_near_branch ? 3 : is_either ? 0 : -2;
  }
  return for_a32 <= 0;
}

}  // namespace pmu64
