#include "frame_rules.hpp"

#include <elf.h>

#include <algorithm>

#include "arm_code_walk.hpp"
#include "arm_exidx.hpp"
#include "calls.hpp"
#include "x86_code_walk.hpp"

namespace pmu64 {
namespace {

using namespace std::string_view_literals;
using Saved = SavedRegister::Place;

// Code that is known by its bytes, since no table describes it, or none well.
struct KnownCode {
  std::uint16_t machine;
  std::string_view bytes;
  // Where the kernel has put the interrupted registers, from the stack pointer. 0: a thread's exit.
  std::int64_t registers_offset;
};

// Each sets a system call's number and makes the call: sigreturn, rt_sigreturn or exit.
constexpr KnownCode known_code[] = {
    {EM_AARCH64, "\x68\x11\x80\xd2\x01\x00\x00\xd4"sv, 312},
    {EM_ARM, "\x4f\xf0\x77\x07\x00\xdf"sv, 32},
    {EM_ARM, "\x77\x27\x00\xdf"sv, 32},
    {EM_ARM, "\x77\x70\xa0\xe3\x00\x00\x00\xef"sv, 32},
    {EM_ARM, "\x4f\xf0\xad\x07\x00\xdf"sv, 160},
    {EM_ARM, "\xad\x27\x00\xdf"sv, 160},
    {EM_ARM, "\xad\x70\xa0\xe3\x00\x00\x00\xef"sv, 160},
    {EM_ARM, "\x4f\xf0\x01\x07\x00\xdf"sv, 0},
    {EM_ARM, "\x01\x27\x00\xdf"sv, 0},
    {EM_ARM, "\x01\x70\xa0\xe3\x00\x00\x00\xef"sv, 0},
};

std::optional<FrameRule> known_code_rule(const ElfFile& file, const UnwindMachine& machine,
                                         std::uint64_t address, bool after_call) {
  const auto matches = [&](const KnownCode& known) {
    if (known.machine != machine.elf_machine) return false;
    // A sample may also fall inside the sequence, or in the kernel during its call.
    for (std::size_t back = 0; back <= (after_call ? 0 : known.bytes.size()); back += 2) {
      const Bytes code = file.bytes_at(address - back);
      if (std::string_view(reinterpret_cast<const char*>(code.data()), code.size())
              .starts_with(known.bytes))
        return true;
    }
    return false;
  };
  const auto* known = std::ranges::find_if(known_code, matches);
  if (known == std::end(known_code)) return std::nullopt;
  if (known->registers_offset == 0) return FrameRule{.is_outermost = true};
  FrameRule rule{.cfa_register = machine.stack_pointer,
                 .cfa_offset = known->registers_offset,
                 .return_register = machine.program_counter,
                 .is_signal_frame = true};
  const std::uint32_t last =
      machine.elf_machine == EM_ARM ? arm_status_register : machine.program_counter;
  for (std::uint32_t number = 0; number <= last; ++number) {
    rule.saved.push_back({number, Saved::at_offset, number * (machine.is_64_bit ? 8 : 4)});
  }
  return rule;
}

// For code that has pushed nothing since it was called.
FrameRule leaf_rule(const UnwindMachine& machine) {
  if (machine.elf_machine == EM_ARM) return {.cfa_register = arm::sp, .return_register = arm::lr};
  if (machine.elf_machine == EM_AARCH64)
    return {.cfa_register = machine.stack_pointer, .return_register = 30};
  const std::int64_t word = machine.is_64_bit ? 8 : 4;
  return {.cfa_register = machine.stack_pointer,
          .cfa_offset = word,
          .saved = {{machine.program_counter, Saved::at_offset, -word}},
          .return_register = machine.program_counter};
}

// A handler returns to the first byte of such code, and its table need not cover the byte before.
std::optional<FrameRule> signal_return_rule(ElfFile& file, const UnwindMachine& machine,
                                            std::uint64_t address) {
  auto rule = file.frame_rule(address, machine.register_count);
  return rule && rule->is_signal_frame ? rule : std::nullopt;
}

// The PLT, and the two instructions by which i386 code finds its own address, often have no table.
bool is_in_stub(const ElfFile& file, std::uint64_t address) {
  for (const char* name : {".plt", ".iplt", ".plt.sec", ".plt.got"}) {
    if (const auto stubs = file.section(name); stubs && stubs->holds(address)) return true;
  }
  if (file.header().machine != EM_386 && file.header().machine != EM_X86_64) return false;
  const Bytes code = file.bytes_at(address);
  const std::string_view text(reinterpret_cast<const char*>(code.data()), code.size());
  // "ret", or "mov (%esp), REGISTER; ret".
  return text.starts_with('\xc3') ||
         (text.size() >= 4 && text[0] == '\x8b' && text.substr(2, 2) == "\x24\xc3");
}

// JIT compilers keep a chain of frame pointers, each followed by its return address.
std::optional<FrameRule> frame_pointer_rule(const UnwindMachine& machine) {
  if (machine.elf_machine == EM_ARM) return std::nullopt;
  const std::int64_t word = machine.is_64_bit ? 8 : 4;
  return FrameRule{.cfa_register = machine.frame_pointer,
                   .cfa_offset = 2 * word,
                   .saved = {{machine.frame_pointer, Saved::at_offset, -2 * word},
                             {machine.program_counter, Saved::at_offset, -word}},
                   .return_register = machine.program_counter,
                   .is_frame_pointer_chain = true};
}

const Symbol* function_symbol(SymbolTable& symbols, std::uint64_t address) {
  const Symbol* symbol = symbols.find(address);
  return symbol != nullptr && symbol->is_function ? symbol : nullptr;
}

// A program's entry has no caller. Not every C library says so, and a stripped file has no symbol.
bool is_entry_code(const CodeObject& object, const Symbol* symbol, std::uint64_t address) {
  constexpr std::uint64_t longest_entry_code = 96;
  const std::uint64_t entry = object.contents.elf->header().entry & ~std::uint64_t{1};
  if (entry == 0 || object.kind != CodeObject::Kind::file) return false;
  return symbol != nullptr ? symbol->start == entry : address - entry < longest_entry_code;
}

// `function` may be null.
std::optional<FrameRule> rule_from_arm_code(const ElfFile& file, const ArmPlace& place,
                                            const ArmFunction* function, bool after_call) {
  std::optional<FrameRule> entering;
  if (function != nullptr) {
    // The instruction after a call that never returns may belong to another path. The call does
    // not.
    for (const std::uint32_t back : {0U, 4U, 2U}) {
      if (!entering && after_call == (back != 0))
        entering = function->rule_at(place.address - back);
    }
    if (entering && function->has_fixed_frame()) return entering;
    // In a case of a switch the frame is that of the jump, except on the last steps to a return.
    if (const auto& held = function->at_computed_jump();
        !entering && held && function->has_fixed_frame()) {
      const auto leaving =
          after_call ? std::nullopt : walk_to_return(file, place, false, 100).at_return;
      return leaving ? leaving : held;
    }
  }
  if (after_call && place.address == place.function_end) return entering;
  // The way from the entry may go round an alloca() that the thread went through; the way out then
  // shows it, by restoring sp from a frame pointer.
  const WaysOut ways = walk_to_return(file, place, after_call);
  if (ways.at_return && (!after_call || !entering || ways.at_return->cfa_register != arm::sp))
    return ways.at_return;
  if (!entering && function != nullptr) entering = function->at_computed_jump();
  return entering ? entering : ways.at_tail_call;
}

void renumber_for_aarch64(FrameRule& rule) {
  const auto number = [](std::uint32_t in_a32) {
    return in_a32 == arm::sp ? 31U : in_a32 == arm::lr ? 30U : 29U;
  };
  rule.cfa_register = number(rule.cfa_register);
  rule.return_register = number(rule.return_register);
  for (SavedRegister& saved : rule.saved) saved.number = number(saved.number);
}

std::optional<FrameRule> arm_rule(CodeObject::Contents& contents, const Symbol* symbol,
                                  std::uint64_t address, const FramePlace& frame) {
  const ElfFile& file = *contents.elf;
  if (address >> 32 != 0) return std::nullopt;
  const auto inside = static_cast<std::uint32_t>(address - (frame.after_call ? 1 : 0));
  if (auto rule = frame.after_call ? exidx_rule(file, inside) : std::nullopt) return rule;

  const bool is_a64 = file.header().machine == EM_AARCH64;
  const ArmFunction* function = nullptr;
  if (symbol != nullptr) {
    const auto start = static_cast<std::uint32_t>(symbol->start);
    const Isa isa = is_a64 ? Isa::a64 : symbol->is_thumb ? Isa::t32 : Isa::a32;
    function =
        &contents.arm_functions->of({start, isa, start, static_cast<std::uint32_t>(symbol->end)});
  } else if (!is_a64) {
    function = contents.arm_functions->around(inside);
  }
  ArmPlace place = function != nullptr ? function->bounds() : ArmPlace{.isa = Isa::a64};
  place.address = static_cast<std::uint32_t>(address);
  if (!is_a64 && symbol == nullptr && (function == nullptr || !function->rule_at(place.address))) {
    const Isa isa = frame.is_thumb.value_or(looks_like_thumb(file, address)) ? Isa::t32 : Isa::a32;
    if (std::exchange(place.isa, isa) != isa) function = nullptr;
  }
  auto rule = rule_from_arm_code(file, place, function, frame.after_call);
  if (!rule) rule = exidx_rule(file, inside);
  if (rule && is_a64) renumber_for_aarch64(*rule);
  return rule;
}

std::optional<FrameRule> choose_rule(ObjectStore& objects, CodeObject& object,
                                     const UnwindMachine& machine, const FramePlace& frame) {
  if (object.kind == CodeObject::Kind::generated) return frame_pointer_rule(machine);
  const auto& kept = objects.kept(object).rules;
  if (const auto rule = kept.find(frame.key()); rule != kept.end()) return rule->second;
  CodeObject::Contents& contents = objects.loaded(object);
  if (!contents.elf || contents.elf->header().machine != machine.elf_machine ||
      (object.local && object.local->was_overwritten())) {
    return std::nullopt;
  }
  ElfFile& file = *contents.elf;
  // A call may be the last instruction of its function, so a caller is looked up just before it.
  const auto inside = file.address_of(frame.file_offset - (frame.after_call ? 1 : 0));
  if (!inside) return std::nullopt;
  const std::uint64_t address = *inside + (frame.after_call ? 1 : 0);

  if (frame.distrusts_table) return walk_x86_code(file, address, false, {});
  auto rule = known_code_rule(file, machine, address, frame.after_call);
  if (!rule && frame.after_call) rule = signal_return_rule(file, machine, address);
  if (!rule) rule = file.frame_rule(*inside, machine.register_count);
  if (!rule && contents.debug_elf)
    rule = contents.debug_elf->frame_rule(*inside, machine.register_count);
  if (rule) return rule;
  if (!frame.after_call && is_in_stub(file, address)) return leaf_rule(machine);
  const Symbol* symbol = function_symbol(objects.symbols(object), *inside);
  if (is_entry_code(object, symbol, *inside)) return FrameRule{.is_outermost = true};
  // Go keeps frame pointers on x86-64, and many of its functions never return.
  if (machine.elf_machine == EM_X86_64 && frame.after_call && file.section(".gopclntab"))
    return frame_pointer_rule(machine);
  if (frame.after_call && !follows_call(file, address, frame.is_thumb.value_or(false)))
    return FrameRule{.is_no_frame = true};
  if (contents.arm_functions) return arm_rule(contents, symbol, address, frame);
  return walk_x86_code(
      file, address, frame.after_call,
      symbol != nullptr ? AddressRange{symbol->start, symbol->end} : AddressRange{});
}

}  // namespace

const FrameRule* FrameRules::find(CodeObject& object, const UnwindMachine& machine,
                                  const FramePlace& place) {
  // All generated code has the same rule, and there may be no end to its addresses.
  const Key key{&object, &machine, object.kind == CodeObject::Kind::generated ? 0 : place.key()};
  Recent& recent = recent_[Hash()(key) % recent_.size()];
  if (recent.key == key) return recent.rule;
  const auto [entry, is_new] = rules_.try_emplace(key);
  if (auto rule = is_new ? choose_rule(objects_, object, machine, place) : std::nullopt)
    entry->second = &*distinct_.insert(std::move(*rule)).first;
  recent = {key, entry->second};
  return recent.rule;
}

void FrameRules::pack(const CodeObject& object, KeptCodePacker& packer) const {
  if (object.kind == CodeObject::Kind::generated) return;
  for (const auto& [key, rule] : rules_) {
    if (key.object == &object && rule != nullptr) packer.add(key.offset_and_kind, *rule);
  }
}

bool is_thumb_code(const ElfFile& file, SymbolTable& symbols, std::uint64_t address) {
  const Symbol* symbol = function_symbol(symbols, address);
  return symbol != nullptr ? symbol->is_thumb : looks_like_thumb(file, address);
}

}  // namespace pmu64
