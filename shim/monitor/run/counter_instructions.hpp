// Whether an AArch32 process can read a hardware counter at all. A monitor that can and one that
// cannot make the same request, so only their code tells them apart.
#pragma once

#include "caller.hpp"

namespace pmu64::monitor {

struct CounterInstructions {
  bool reads_cycle_counter = false;
  bool reads_event_counters = false;
};

/// Looks for `mrc` in all the code that is mapped now, A32 and T32.
CounterInstructions counter_instructions_of(const Caller& caller);

}  // namespace pmu64::monitor
