#include "counter_instructions.hpp"

namespace pmu64::monitor {
namespace {

// `mrc p15, 0, Rt, CRn, CRm, opc2` has the same two halves in A32 and T32, in opposite order.
void note_instruction(std::uint16_t high, std::uint16_t low, CounterInstructions& found) {
  constexpr std::uint16_t from_c9 = 0xee19;
  constexpr std::uint16_t from_c14 = 0xee1e;
  if (low >> 12 == 15) return;  // No count is read into the flags.
  const std::uint16_t operands = low & 0x0fff;
  if (high == from_c9 && operands == 0xf1d) found.reads_cycle_counter = true;  // PMCCNTR
  if ((high == from_c9 && operands == 0xf5d) ||                                // PMXEVCNTR
      (high == from_c14 && (operands & 0xf1c) == 0xf18)) {                     // PMEVCNTRn
    found.reads_event_counters = true;
  }
}

void scan(std::span<const std::uint16_t> code, CounterInstructions& found) {
  for (std::size_t at = 0; at + 1 < code.size(); ++at) {
    if (at % 2 == 0 && code[at + 1] >> 8 == 0xee) note_instruction(code[at + 1], code[at], found);
    // The second half of a T32 `blx` can look like the first of an `mrc`.
    if (code[at] >> 8 == 0xee && (at == 0 || code[at - 1] >> 11 != 0x1e))
      note_instruction(code[at], code[at + 1], found);
  }
}

}  // namespace

CounterInstructions counter_instructions_of(const Caller& caller) {
  CounterInstructions found;
  for (const MappedRange& range : mappings_of(caller.thread())) {
    if (!range.is_code) continue;
    std::vector<std::uint16_t> code(static_cast<std::size_t>(range.end - range.start) / 2);
    code.resize(caller.read(range.start, std::as_writable_bytes(std::span(code))) / 2);
    scan(code, found);
    if (found.reads_event_counters) break;
  }
  return found;
}

}  // namespace pmu64::monitor
