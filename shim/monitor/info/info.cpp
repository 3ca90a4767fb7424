#include "info.hpp"

#include <bit>
#include <cstdio>
#include <string>

#include "pmu64/event.hpp"
#include "pmu64/kernel.hpp"
#include "pmu64/profile.hpp"
#include "pmu64/self_counter.hpp"
#include "pmu64/shared_counter.hpp"

namespace pmu64::monitor {
namespace {

void print_fact(const char* label, const std::string& text) {
  std::printf("%-28s %s\n", (std::string(label) + ':').c_str(), text.c_str());
}

void append_word(std::string& list, const std::string& word) {
  list.append(list.empty() ? "" : " ").append(word);
}

std::string describe_kernel() {
  const auto bits = kernel_bits();
  const auto architecture = kernel_architecture();
  if (!bits || !architecture) return "unknown";
  return std::to_string(*bits) + "-bit " + std::string(architecture_name(*architecture));
}

std::string describe_user_reads() {
  const auto counter = SelfCounter::open("instructions:u");
  if (!counter) return "no: they need a hardware event";
  const auto reading = counter->read();
  if (reading && reading->method != ReadMethod::system_call) {
    return "yes, by " + std::string(read_method_name(reading->method));
  }
  if (kernel_setting("perf_user_access") == 0) return "no: run 'sysctl kernel.perf_user_access=1'";
  return "no: the kernel does not offer them";
}

void print_events(const char* label, std::uint32_t type) {
  std::string names;
  std::string first_refusal;
  for (const std::string& name : generic_event_names()) {
    const EventSpec spec = parse_event(name).value();
    if (spec.attr.type != type) continue;
    if (const auto event = Event::open(spec)) {
      append_word(names, name);
    } else if (first_refusal.empty()) {
      first_refusal = event.error().message();
    }
  }
  print_fact(label, names.empty() ? "none (" + first_refusal + ")" : names);
}

}  // namespace

int run_info() {
  print_fact("program", std::to_string(sizeof(void*) * 8) + "-bit, " +
                            (std::endian::native == std::endian::big ? "big" : "little") +
                            "-endian");
  print_fact("kernel", describe_kernel());
  const auto attr_size = kernel_attr_size();
  print_fact("attr size", (attr_size ? std::to_string(*attr_size) : "unknown") +
                              " in the kernel, " + std::to_string(sizeof(wire::EventAttr)) +
                              " in the library");
  for (const char* name :
       {"perf_event_paranoid", "perf_event_mlock_kb", "perf_event_max_sample_rate"}) {
    const auto value = kernel_setting(name);
    print_fact(name, value ? std::to_string(*value) : "unknown");
  }
  std::string pmus;
  for (const std::string& pmu : pmu_names()) append_word(pmus, pmu);
  print_fact("PMUs", pmus.empty() ? "none" : pmus);
  print_events("hardware events", wire::event_type::hardware);
  print_events("software events", wire::event_type::software);
  print_fact("reads without a system call", describe_user_reads());
  print_fact("shared counters", SharedCounter::is_lock_free() ? "lock-free" : "with a lock");
  print_fact("symbols and unwinding",
             has_profile_libraries()
                 ? "yes, with zstd, vendors' events and tracepoints' fields"
                 : "no: built without libelf, libdw, libzstd, libpfm4 and libtraceevent");
  return Event::open(parse_event("dummy").value()) ? 0 : 1;
}

}  // namespace pmu64::monitor
