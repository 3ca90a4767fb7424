#include "x86_code_walk.hpp"

#include <elf.h>

#include <algorithm>
#include <array>
#include <deque>
#include <unordered_set>

#include "x86_instruction.hpp"

namespace pmu64 {
namespace {

// DWARF's number for each register of x86-64. On i386 the two are the same.
constexpr std::array<std::uint8_t, 16> dwarf_numbers{0, 2, 1,  3,  7,  6,  4,  5,
                                                     8, 9, 10, 11, 12, 13, 14, 15};

// A register as it was where the walk began, plus offsets[0]. For each load, the word there plus
// the next offset. A base above the registers stands for one result that is not followed.
struct Term {
  std::uint32_t base = 0;
  std::uint32_t loads = 0;
  std::array<std::uint32_t, 3> offsets{};

  bool is_known() const { return base < X86Instruction::none; }
  Term plus(std::int32_t more) const {
    Term sum = *this;
    sum.offsets[loads] += more;
    return sum;
  }
  bool operator==(const Term&) const = default;
};

struct X86Path {
  std::uint64_t address = 0;
  std::array<Term, X86Instruction::none> registers;
  std::vector<std::pair<Term, Term>> stores;  // Where and what.
};

class X86Walk {
 public:
  X86Walk(const ElfFile& file, std::uint64_t function_end)
      : file_(file),
        function_end_(function_end),
        is_64_bit_(file.header().machine == EM_X86_64),
        word_(is_64_bit_ ? 8 : 4) {}

  // To a return or, if `goal` is not 0, to there. What follows a call comes last, since the call
  // may never return.
  std::optional<FrameRule> run(std::uint64_t address, std::uint64_t goal) {
    constexpr std::size_t most_instructions = 50'000;
    X86Path& first = paths_.emplace_back(X86Path{address});
    for (std::uint32_t number = 0; number < first.registers.size(); ++number)
      first.registers[number] = {number};
    std::unordered_set<std::uint64_t> seen;
    while (!paths_.empty() && seen.size() < most_instructions) {
      X86Path path = std::move(paths_.front());
      paths_.pop_front();
      while (path.address != goal && path.address != function_end_ &&
             seen.insert(path.address).second) {
        const auto instruction = decode_x86(file_.bytes_at(path.address), is_64_bit_);
        if (goal == 0 && instruction && instruction->kind == X86Instruction::Kind::returns) {
          if (auto rule = rule_at_return(path)) return rule;
        }
        if (!instruction || !execute(*instruction, path)) break;
      }
      if (goal != 0 && path.address == goal) return rule_since_entry(path);
    }
    return std::nullopt;
  }

 private:
  Term unknown() { return {next_unknown_++}; }

  Term word_at(const X86Path& path, const Term& place) {
    const auto stored = std::ranges::find(path.stores, place, &std::pair<Term, Term>::first);
    if (stored != path.stores.end()) return stored->second;
    Term loaded = place;
    return ++loaded.loads < loaded.offsets.size() ? loaded : unknown();
  }

  static void store(X86Path& path, const Term& place, const Term& value) {
    std::erase_if(path.stores, [&](const auto& one) { return one.first == place; });
    path.stores.emplace_back(place, value);
  }

  // False if this path does not go on at once.
  bool execute(const X86Instruction& instruction, X86Path& path) {
    using Kind = X86Instruction::Kind;
    const auto value = [&](std::uint8_t number) {
      return number == X86Instruction::none ? unknown() : path.registers[number];
    };
    Term& stack = path.registers[X86Instruction::sp];
    const auto pop_to = [&](std::uint8_t number) {
      const Term top = word_at(path, std::exchange(stack, stack.plus(word_)));
      if (number != X86Instruction::none) path.registers[number] = top;
    };
    const Term place = value(instruction.base).plus(instruction.offset);
    path.address += instruction.size;
    switch (instruction.kind) {
      case Kind::assign:
      case Kind::load:
        path.registers[instruction.target] =
            instruction.kind == Kind::load ? word_at(path, place) : place;
        return true;
      case Kind::store:
        if (place.base == stack.base || instruction.base == X86Instruction::bp)
          store(path, place, value(instruction.target));
        return true;
      case Kind::push:
        store(path, stack.plus(-word_), value(instruction.target));
        stack = stack.plus(-word_);
        return true;
      case Kind::leave:
        stack = path.registers[X86Instruction::bp];
        pop_to(X86Instruction::bp);
        return true;
      case Kind::pop:
        pop_to(instruction.target);
        return true;
      case Kind::branch:
        paths_.push_front(path);
        paths_.front().address += instruction.offset;
        return true;
      case Kind::jump:
        path.address += instruction.offset;
        return true;
      case Kind::call:
        paths_.push_back(path);
        return false;
      case Kind::other:
        return true;
      default:
        path.address = 0;
        return false;
    }
  }

  std::uint32_t dwarf_number(std::uint32_t number) const {
    return is_64_bit_ ? dwarf_numbers[number] : number;
  }

  std::vector<DwarfOperation> expression_of(const Term& term) const {
    const auto offset = [&](std::uint32_t index) {
      return static_cast<std::uint64_t>(static_cast<std::int32_t>(term.offsets[index]));
    };
    std::vector<DwarfOperation> steps{{op_bregx, dwarf_number(term.base), offset(0)}};
    for (std::uint32_t load = 1; load <= term.loads; ++load)
      steps.insert(steps.end(), {{op_deref}, {op_plus_uconst, offset(load)}});
    return steps;
  }

  bool is_callee_saved(std::uint32_t number) const {
    return ((is_64_bit_ ? 0xf028 : 0xe8) >> number & 1) != 0;
  }

  FrameRule rule_with_cfa(const Term& cfa) const {
    const std::uint32_t program_counter = is_64_bit_ ? 16 : 8;
    FrameRule rule{.saved = {{program_counter, SavedRegister::Place::at_offset, -word_}},
                   .return_register = program_counter};
    if (cfa.loads > 0) {
      rule.cfa_expression = expression_of(cfa);
    } else {
      rule.cfa_register = dwarf_number(cfa.base);
      rule.cfa_offset = static_cast<std::int32_t>(cfa.offsets[0]);
    }
    return rule;
  }

  // A frame pointer that was set up at the start holds even past an alloca() that the walk went
  // round.
  std::optional<FrameRule> rule_since_entry(const X86Path& path) const {
    const auto in_frame = [](const Term& term) {
      return term.base == X86Instruction::sp && term.loads == 0;
    };
    const bool has_frame_pointer =
        path.registers[X86Instruction::bp] == Term{X86Instruction::sp}.plus(-word_);
    const std::uint32_t anchor = has_frame_pointer ? X86Instruction::bp : X86Instruction::sp;
    if (!in_frame(path.registers[anchor])) {
      // An i386 main() aligns its stack, and then saves where that was beside its frame pointer.
      const Term& pointer = path.registers[X86Instruction::bp];
      const auto saved = std::ranges::find_if(path.stores, [&](const auto& one) {
        return one.first.base == pointer.base && in_frame(one.second);
      });
      if (saved == path.stores.end() || pointer.base != path.registers[anchor].base)
        return std::nullopt;
      return rule_with_cfa(
          {X86Instruction::bp,
           1,
           {saved->first.offsets[0] - pointer.offsets[0], word_ - saved->second.offsets[0]}});
    }
    FrameRule rule = rule_with_cfa({anchor, 0, {word_ - path.registers[anchor].offsets[0]}});
    for (std::uint32_t number = 0; number < path.registers.size(); ++number) {
      const auto saved =
          std::ranges::find(path.stores, Term{number}, &std::pair<Term, Term>::second);
      if (!is_callee_saved(number) || saved == path.stores.end() || !in_frame(saved->first))
        continue;
      rule.saved.push_back({dwarf_number(number), SavedRegister::Place::at_offset,
                            static_cast<std::int32_t>(saved->first.offsets[0]) - word_});
    }
    return rule;
  }

  std::optional<FrameRule> rule_at_return(const X86Path& path) const {
    const Term& stack = path.registers[X86Instruction::sp];
    const bool returns_to_own_value =
        std::ranges::count(path.stores, stack, &std::pair<Term, Term>::first) > 0;
    if (!stack.is_known() || returns_to_own_value) return std::nullopt;
    FrameRule rule = rule_with_cfa(stack.plus(word_));
    for (std::uint32_t number = 0; number < path.registers.size(); ++number) {
      const Term& value = path.registers[number];
      if (!is_callee_saved(number) || value == Term{number} || !value.is_known()) continue;
      rule.saved.push_back(
          {dwarf_number(number), SavedRegister::Place::is_expression, 0, expression_of(value)});
    }
    return rule;
  }

  const ElfFile& file_;
  std::uint64_t function_end_;
  bool is_64_bit_;
  std::int32_t word_;
  std::deque<X86Path> paths_;
  std::uint32_t next_unknown_ = X86Instruction::none;
};

}  // namespace

std::optional<FrameRule> walk_x86_code(const ElfFile& file, std::uint64_t address, bool after_call,
                                       AddressRange function) {
  auto rule = X86Walk(file, function.end).run(address, 0);
  // A caller that pops nothing is more likely the next function, after a call that never returns.
  const std::int64_t word = file.header().machine == EM_X86_64 ? 8 : 4;
  if (rule && after_call && function.end == 0 && rule->cfa_offset == word) return std::nullopt;
  return rule || function.end == 0 ? rule
                                   : X86Walk(file, function.end).run(function.start, address);
}

}  // namespace pmu64
