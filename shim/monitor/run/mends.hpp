// What a 32-bit monitor gets wrong in a perf_event_attr on a 64-bit kernel, and what it meant.
// No mend changes the layout of what the kernel sends back.
#pragma once

#include "caller.hpp"
#include "pmu64/wire.hpp"

namespace pmu64::monitor {

/// Changes only 64-bit members, and returns a sentence for each change. `watched` is the `pid` of
/// perf_event_open.
std::vector<std::string> mend(wire::EventAttr& attr, const Caller& caller, std::int32_t watched);

}  // namespace pmu64::monitor
