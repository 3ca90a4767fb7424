#include "mends.hpp"

#include <fstream>

#include "counter_instructions.hpp"
#include "messages.hpp"
#include "pmu64/kernel.hpp"
#include "pmu64/perf32.h"

namespace pmu64::monitor {
namespace {

struct Request {
  wire::EventAttr& attr;
  const Caller& caller;
  std::int32_t watched;
  std::vector<std::string> changes;

  void change(const char* member, std::uint64_t& word, std::uint64_t value, const char* reason) {
    if (word == value) return;
    changes.push_back(std::string(member) + ' ' + hex_text(word) + " to " + hex_text(value) + ": " +
                      reason);
    word = value;
  }
};

// Whether the PMU of this type has that term in sysfs.
bool has_term(std::uint32_t type, const std::string& term) {
  return std::ranges::any_of(pmu_names(), [&](const std::string& pmu) {
    const std::string folder = EventSources().pmus + '/' + pmu;
    std::uint32_t own = 0;
    return std::ifstream(folder + "/type") >> own && own == type &&
           std::ifstream(folder + "/format/" + term);
  });
}

bool is_sign_extended(std::uint64_t address) { return address >> 31 == UINT64_MAX >> 31; }

bool is_mapped(std::int32_t thread, std::uint64_t address) {
  return std::ranges::any_of(mappings_of(thread), [address](const MappedRange& range) {
    return range.start <= address && address < range.end;
  });
}

bool is_among_kernel_symbols(std::uint64_t address) {
  bool has_lower = false;
  bool has_higher = false;
  std::ifstream symbols("/proc/kallsyms");
  for (std::string line; !(has_lower && has_higher) && std::getline(symbols, line);) {
    const std::uint64_t symbol = std::strtoull(line.c_str(), nullptr, 16);
    has_lower = has_lower || (is_sign_extended(symbol) && symbol <= address);
    has_higher = has_higher || symbol >= address;
  }
  return has_lower && has_higher;
}

// An x86-64 kernel lies where sign-extended pointers point, and a monitor may well watch it.
bool is_user_breakpoint(const Request& request, std::uint32_t low_half) {
  const std::uint64_t flags = request.attr.flags;
  if ((flags & wire::attr_flag::exclude_kernel) != 0) return true;
  if ((flags & wire::attr_flag::exclude_user) != 0) return false;
  return (is_mapped(request.caller.thread(), low_half) ||
          (request.watched > 0 && is_mapped(request.watched, low_half))) &&
         !is_among_kernel_symbols(request.attr.config1);
}

void mend_pointer(Request& request) {
  wire::EventAttr& attr = request.attr;
  if (!is_sign_extended(attr.config1)) return;
  const auto pointer = static_cast<std::uint32_t>(attr.config1);
  const char* reason = "the pointer's sign was extended";
  if (attr.type == wire::event_type::breakpoint) {
    if (is_user_breakpoint(request, pointer))
      request.change("bp_addr", attr.config1, pointer, reason);
  } else if (has_term(attr.type, "retprobe")) {
    request.change("kprobe_func or uprobe_path", attr.config1, pointer, reason);
  }
}

void mend_execute_breakpoint(Request& request) {
  wire::EventAttr& attr = request.attr;
  if (attr.type != wire::event_type::breakpoint || attr.bp_type != wire::breakpoint_type::execute)
    return;
  // Some long's size means "this instruction". Any other length was chosen, such as 2 for T32 code.
  const auto right = perf32_execute_breakpoint(attr.config1, 64);
  if (attr.config2 != 4 && attr.config2 != 8 && attr.config2 != right.length) return;
  request.change("bp_addr", attr.config1, right.address, "the low bit only marks T32 code");
  request.change("bp_len", attr.config2, right.length,
                 "the kernel wants that for this instruction");
}

// Leaving the registers out would move all that follows them in a sample. The next four in the
// kernel's order take their places instead, unless the monitor has asked for those too.
[[maybe_unused]] void mend_x86_registers(Request& request) {
  constexpr std::uint64_t segments = 0xf000;
  constexpr std::uint64_t r8_to_r15 = 0xff'0000;
  const auto mend_mask = [&](const char* member, std::uint64_t& mask) {
    if ((mask & r8_to_r15) != 0) return;
    request.change(member, mask, (mask & ~segments) | (mask & segments) << 4,
                   "an x86-64 kernel samples no DS, ES, FS or GS, so r8 to r11 fill their places");
  };
  mend_mask("sample_regs_user", request.attr.sample_regs_user);
  mend_mask("sample_regs_intr", request.attr.sample_regs_intr);
}

// A monitor that cannot read a counter, such as libperf, still trusts a page that says it may.
[[maybe_unused]] void mend_arm_user_reads(Request& request) {
  constexpr std::uint64_t long_term = 1;
  constexpr std::uint64_t rdpmc_term = 2;
  wire::EventAttr& attr = request.attr;
  const bool is_generic = attr.type == wire::event_type::hardware ||
                          attr.type == wire::event_type::hw_cache ||
                          attr.type == wire::event_type::raw;
  if ((attr.config1 & rdpmc_term) == 0 || kernel_setting("perf_user_access") != 1 ||
      !(is_generic || has_term(attr.type, "rdpmc"))) {
    return;
  }
  constexpr std::uint32_t cpu_cycles = 0x11;
  const auto code = static_cast<std::uint32_t>(attr.config);
  const bool is_cycles = attr.type == wire::event_type::hardware
                             ? code == 0
                             : attr.type != wire::event_type::hw_cache && code == cpu_cycles;
  const CounterInstructions found = counter_instructions_of(request.caller);
  if (found.reads_event_counters || (is_cycles && found.reads_cycle_counter)) {
    request.change("config1", attr.config1, attr.config1 & ~long_term,
                   "mrc reads only 32 bits of a counter");
  } else {
    request.change("config1", attr.config1, attr.config1 & ~rdpmc_term,
                   "the program has no instruction that reads this counter, so it must use read()");
  }
}

}  // namespace

std::vector<std::string> mend(wire::EventAttr& attr, const Caller& caller, std::int32_t watched) {
  Request request{attr, caller, watched};
  mend_pointer(request);
  mend_execute_breakpoint(request);
#if defined(__i386__) || defined(__x86_64__)
  mend_x86_registers(request);
#elif defined(__arm__) || defined(__aarch64__)
  mend_arm_user_reads(request);
#endif
  return request.changes;
}

}  // namespace pmu64::monitor
