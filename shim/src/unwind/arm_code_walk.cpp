#include "arm_code_walk.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <set>

#include "arm_exidx.hpp"
#include "arm_instruction.hpp"

namespace pmu64 {
namespace {

constexpr std::size_t most_steps = 20'000;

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

// Other instructions than those decoded may write to any register, but by the calling convention
// they leave alone the stack pointer and a frame pointer that is in use: r7, fp, or ip in a
// prologue.
bool may_point_to_frame(const Symbolic& value) {
  return value.kind == Symbolic::Kind::sum &&
         (value.base == arm::sp || value.base == 7 || value.base == 11 || value.base == 12);
}

struct Path {
  std::uint32_t address = 0;
  std::array<Symbolic, 16> registers;
  std::vector<std::pair<Symbolic, Symbolic>> stores;  // Where and what, oldest first.
  std::uint32_t if_then = 0;                          // T32's ITSTATE.
  // The condition that this path takes to hold, through one run of conditional instructions.
  std::uint32_t assumed = ArmInstruction::always;

  Symbolic word_at(const Symbolic& place) const {
    if (!may_point_to_frame(place)) return {};
    const auto stored = std::find_if(stores.rbegin(), stores.rend(),
                                     [&](const auto& one) { return one.first == place; });
    return stored != stores.rend() ? stored->second
                                   : Symbolic{Symbolic::Kind::loaded, place.base, place.offset};
  }

  void transfer(const ArmInstruction& instruction) {
    const bool in_frame = instruction.base == arm::sp || instruction.base == 11;
    const Symbolic base = in_frame ? registers[instruction.base] : Symbolic{};
    Symbolic place = base.plus(instruction.offset);
    if (instruction.write_back != 0)
      registers[instruction.base] = base.plus(instruction.write_back);
    for (const std::uint32_t number : instruction.registers) {
      if (instruction.kind == ArmInstruction::Kind::load) {
        registers[number] = word_at(place);
      } else if (may_point_to_frame(place)) {
        stores.emplace_back(place, registers[number]);
      }
      place = place.plus(instruction.register_size);
    }
  }
};

// Tries the shortest paths first, and each instruction once.
class CodeWalk {
 public:
  CodeWalk(const ElfFile& file, const ArmPlace& place, std::uint32_t start, bool has_lr)
      : file_(file), place_(place) {
    Path& path = paths_.emplace_back(Path{start});
    for (std::uint32_t number = 0; number < arm::pc; ++number)
      path.registers[number] = Symbolic::initial(number);
    if (!has_lr) path.registers[arm::lr] = {};
  }

  // `judge(path, leaves)` sees each path before each instruction, and again once it has set pc.
  template <class Judge>
  std::optional<FrameRule> run(Judge judge) {
    for (std::size_t steps = 0; !paths_.empty() && steps < most_steps; ++steps) {
      Path path = std::move(paths_.front());
      paths_.pop_front();
      if (!seen_.emplace(path.address, path.assumed).second) continue;
      if (auto rule = judge(path, false)) return rule;
      if (!step(path)) continue;
      if (auto rule = judge(path, true)) return rule;
    }
    return std::nullopt;
  }

 private:
  // Queues what may follow. True instead if the instruction has set pc from a register or memory.
  bool step(Path& path) {
    auto instruction = decode_arm(file_.bytes_at(path.address), path.address, place_.isa);
    if (!instruction) return false;
    if (path.if_then != 0) {
      instruction->condition = std::min(path.if_then >> 4, ArmInstruction::always);
      path.if_then =
          (path.if_then & 7) == 0 ? 0 : (path.if_then & 0xe0) | (path.if_then << 1 & 0x1f);
    }
    path.address += instruction->size;
    const std::uint32_t opposite = instruction->condition ^ 1;
    if (instruction->condition == ArmInstruction::always) {
      path.assumed = ArmInstruction::always;
    } else if (path.assumed != instruction->condition) {
      const bool is_ruled_out = path.assumed == opposite;
      Path skipping = path;
      skipping.assumed = opposite;
      go_on(std::move(skipping));
      if (is_ruled_out) return false;
      path.assumed = instruction->condition;
    }
    return execute(*instruction, path);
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
        path.transfer(instruction);
        if (instruction.kind == Kind::load &&
            std::ranges::count(instruction.registers, arm::pc) > 0)
          return true;
        break;
      case Kind::call:
        registers[0] = registers[1] = registers[2] = registers[3] = registers[12] =
            registers[arm::lr] = {};
        break;
      case Kind::jump:
      case Kind::branch:
        for (const std::uint32_t destination : instruction.destinations) {
          paths_.push_back({destination, registers, path.stores});
        }
        if (instruction.kind == Kind::jump) return false;
        break;
      case Kind::if_then:
        path.if_then = instruction.offset;
        break;
      case Kind::trap:
        return false;
      case Kind::other:
        break;
    }
    go_on(std::move(path));
    return false;
  }

  // A call that never returns may be a function's last instruction.
  void go_on(Path path) {
    if (path.address != place_.function_end) paths_.push_back(std::move(path));
  }

  const ElfFile& file_;
  const ArmPlace& place_;
  std::deque<Path> paths_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> seen_;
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
  constexpr std::array<std::uint32_t, 3> anchors{arm::sp, 7, 11};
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

std::optional<FrameRule> walk_to_return(const ElfFile& file, const ArmPlace& place,
                                        bool after_call) {
  // A jump through a register is a tail call, as in the PLT, or else a switch. So it answers only
  // if no path returns, and the function's entry cannot say.
  std::optional<FrameRule> at_tail_call;
  auto rule = CodeWalk(file, place, place.address, !after_call)
                  .run([&](const Path& path, bool leaves) -> std::optional<FrameRule> {
                    if (!leaves) return std::nullopt;
                    if (auto returning = rule_at_return(path, path.registers[arm::pc]))
                      return returning;
                    if (!at_tail_call) at_tail_call = rule_at_return(path, path.registers[arm::lr]);
                    return std::nullopt;
                  });
  if (!rule) rule = walk_from_entry(file, place);
  return rule ? rule : at_tail_call;
}

std::optional<FrameRule> walk_from_entry(const ElfFile& file, const ArmPlace& place) {
  if (place.function_end == 0) return std::nullopt;
  return CodeWalk(file, place, place.function_start, true).run([&](const Path& path, bool leaves) {
    return !leaves && path.address == place.address ? rule_since_entry(path) : std::nullopt;
  });
}

std::optional<FrameRule> walk_from_guessed_entry(const ElfFile& file, ArmPlace place) {
  constexpr std::uint32_t longest_function = 16 * 1024;
  const std::uint32_t step = place.isa == Isa::t32 ? 2 : 4;
  // Whether the instruction at `address` lowers sp, and whether it saves lr.
  const auto grows_stack = [&](std::uint32_t address) {
    const auto found =
        decode_arm(file.bytes_at(address), address, place.isa).value_or(ArmInstruction{});
    const bool pushes = found.kind == ArmInstruction::Kind::store && found.write_back < 0;
    const bool lowers =
        found.kind == ArmInstruction::Kind::assign && found.target == arm::sp && found.offset < 0;
    return std::pair(found.base == arm::sp && (pushes || lowers),
                     std::ranges::count(found.registers, arm::lr) > 0);
  };
  int tries = 0;
  for (std::uint32_t back = step; back < longest_function && tries < 4; back += step) {
    place.function_start = place.address - back;
    if (grows_stack(place.function_start) != std::pair(true, true)) continue;
    // A function with variable arguments makes room for them first.
    if (grows_stack(place.function_start - step) == std::pair(true, false))
      place.function_start -= step;
    place.function_end = ~std::uint32_t{0};
    if (auto rule = walk_from_entry(file, place)) return rule;
    ++tries;
  }
  return std::nullopt;
}

// Most A32 instructions have the condition "always" in their top four bits.
bool looks_like_thumb(const ElfFile& file, std::uint64_t address) {
  if (address % 4 != 0) return true;
  int words = 0;
  int unconditional = 0;
  for (std::uint64_t place = address - 64; place != address + 64; place += 4) {
    const Bytes code = file.bytes_at(place);
    if (code.size() < 4) continue;
    ++words;
    unconditional += (code[3] >> 4) == std::byte{0xe} ? 1 : 0;
  }
  return unconditional * 5 < words * 2;
}

}  // namespace pmu64
