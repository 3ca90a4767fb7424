// Explains a failed perf_event_open, whose errno alone rarely says what is wrong. Event::open()
// calls it.
#pragma once

#include "pmu64/event_spec.hpp"
#include "pmu64/target.hpp"

namespace pmu64 {

/// Why perf_event_open failed, and what would help. Tries variants of the attr to find out.
Error explain_refusal(const EventSpec& spec, Placement placement, int group_leader,
                      int system_error);

}  // namespace pmu64
