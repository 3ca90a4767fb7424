#include "arm_functions.hpp"

#include <algorithm>

#include "arm_exidx.hpp"

namespace pmu64 {
namespace {

// Enough for the way out of nearly any function.
constexpr std::size_t steps_to_test = 2000;

ArmInstruction instruction_at(const ElfFile& file, std::uint32_t address, Isa isa) {
  return decode_arm(file.bytes_at(address), address, isa).value_or(ArmInstruction{});
}

// At a function's entry, the way out finds the stack and lr as they are now. Nothing if there is no
// way out.
std::optional<bool> returns_as_from_entry(const ElfFile& file, const ArmPlace& place) {
  const auto rule = walk_to_return(file, place, false, steps_to_test).at_return;
  if (!rule) return std::nullopt;
  return rule->cfa_register == arm::sp && rule->cfa_offset == 0;
}

// A function with variable arguments makes room for them before it saves lr.
bool makes_room(const ArmInstruction& instruction) {
  const bool pushes = instruction.kind == ArmInstruction::Kind::store && instruction.write_back < 0;
  const bool lowers = instruction.kind == ArmInstruction::Kind::assign &&
                      instruction.target == arm::sp && instruction.offset < 0;
  return instruction.base == arm::sp && (pushes || lowers) && !pushes_lr(instruction);
}

}  // namespace

const ArmFunction& ArmFunctions::of(const ArmPlace& bounds) {
  return functions_.try_emplace(bounds.function_start, file_, bounds).first->second;
}

const ArmFunction* ArmFunctions::around(std::uint32_t address) {
  if (!text_) find_starts();
  if (!text_->holds(address)) return nullptr;
  const auto is_true = [this](Start& start) { return is_function(start); };
  const auto above = std::ranges::upper_bound(starts_, address, {}, &Start::address);
  const auto first = std::find_if(std::make_reverse_iterator(above), starts_.rend(), is_true);
  const auto next = std::find_if(above, starts_.end(), is_true);
  const auto end = static_cast<std::uint32_t>(
      next != starts_.end() ? next->address : text_->address + text_->bytes.size());
  const ArmFunction* function = &of({first->address, first->isa, first->address, end});
  while (!function->holds(address)) {
    const auto [successor, is_new] = successors_.try_emplace(function->bounds().function_start);
    if (is_new) successor->second = next_unreached_prologue(*function);
    if (!successor->second || successor->second->function_start > address) break;
    function = &of(*successor->second);
  }
  return function;
}

void ArmFunctions::find_starts() {
  text_ = file_.section(".text").value_or(ElfFile::Section{});
  const auto base = static_cast<std::uint32_t>(text_->address);
  const Bytes code = text_->bytes;
  const auto add = [&](std::uint64_t target, Start::Verdict verdict = Start::Verdict::untested) {
    if (!text_->holds(target) || target % 4 == 2) return;
    starts_.push_back({static_cast<std::uint32_t>(target) & ~1U,
                       (target & 1) != 0 ? Isa::t32 : Isa::a32, verdict});
  };
  const auto add_of_either_kind = [&](std::uint32_t address, Start::Verdict verdict) {
    add(address + (looks_like_thumb(file_, address) ? 1 : 0), verdict);
  };
  for (const Symbol& symbol : file_.dynamic_symbols()) {
    if (symbol.is_function) add(symbol.start + (symbol.is_thumb ? 1 : 0), Start::Verdict::function);
  }
  add(file_.header().entry, Start::Verdict::function);
  add_of_either_kind(base, Start::Verdict::function);
  for (const std::uint32_t start : exidx_starts(file_))
    add_of_either_kind(start, Start::Verdict::untested);

  const auto word_at = [&](std::size_t at) {
    return load<std::uint32_t>(&code[at], std::endian::little);
  };
  for (std::uint32_t at = 0; at + 4 <= code.size(); at += (word_at(at) & 0xffff) < 0xe800 ? 2 : 4) {
    if (const auto callee = callee_of(word_at(at), base + at, Isa::t32)) add(*callee);
  }
  for (std::uint32_t at = -base % 4; at + 4 <= code.size(); at += 4) {
    const auto callee = callee_of(word_at(at), base + at, Isa::a32);
    if (callee && text_->holds(*callee) && !looks_like_thumb(file_, base + at)) add(*callee);
  }
  for (const char* name : {".data.rel.ro", ".data", ".got", ".init_array"}) {
    const Bytes data = file_.section(name).value_or(ElfFile::Section{}).bytes;
    for (std::size_t at = 0; at + 4 <= data.size(); at += 4) {
      const auto pointer = load<std::uint32_t>(&data[at], file_.header().order);
      if (text_->holds(pointer) && looks_like_thumb(file_, pointer & ~1U) == ((pointer & 1) != 0))
        add(pointer);
    }
  }
  std::ranges::sort(starts_, {}, [](const Start& start) {
    return std::tuple(start.address, start.verdict != Start::Verdict::function, start.isa);
  });
  starts_.erase(std::ranges::unique(starts_, {}, &Start::address).begin(), starts_.end());
}

// Constants can look like calls, and the cases of a computed goto are pointed to like functions.
bool ArmFunctions::is_function(Start& start) const {
  if (start.verdict != Start::Verdict::untested) return start.verdict == Start::Verdict::function;
  const auto saves_lr_soon = [&] {
    std::uint32_t address = start.address;
    for (int count = 0; count < 8; ++count) {
      const ArmInstruction instruction = instruction_at(file_, address, start.isa);
      if (pushes_lr(instruction)) return true;
      if (instruction.kind == ArmInstruction::Kind::jump ||
          instruction.kind == ArmInstruction::Kind::call || instruction.target == arm::pc)
        break;
      address += instruction.size;
    }
    return false;
  };
  const bool is_sound =
      pushes_lr(instruction_at(file_, start.address, start.isa)) ||
      returns_as_from_entry(file_, {start.address, start.isa}).value_or(saves_lr_soon());
  start.verdict = is_sound ? Start::Verdict::function : Start::Verdict::mistake;
  return is_sound;
}

std::optional<ArmPlace> ArmFunctions::next_unreached_prologue(const ArmFunction& function) const {
  const ArmPlace& bounds = function.bounds();
  for (std::uint32_t at = bounds.function_start + 2; at < bounds.function_end; at += 2) {
    for (const Isa isa : {Isa::t32, Isa::a32}) {
      const ArmInstruction instruction = instruction_at(file_, at, isa);
      if (!pushes_lr(instruction) || looks_like_thumb(file_, at) != (isa == Isa::t32)) continue;
      // It may be the second half of an instruction.
      if (function.holds(at) ||
          (function.holds(at - 2) && instruction_at(file_, at - 2, bounds.isa).size == 4 &&
           function.rule_at(at - 2)))
        continue;
      ArmPlace place{at, isa, at, bounds.function_end};
      const std::uint32_t before = at - (isa == Isa::t32 ? 2 : 4);
      if (!function.holds(before) && makes_room(instruction_at(file_, before, isa)))
        place.address = place.function_start = before;
      // Among the unreached cases of a switch, only a way out shows that it is code at all.
      if (returns_as_from_entry(file_, place).value_or(!function.at_computed_jump())) return place;
    }
  }
  return std::nullopt;
}

}  // namespace pmu64
