// The names that CPU vendors give their events, such as L1D_CACHE_REFILL on a Cortex, from
// libpfm4's tables. Pass vendor_event to parse_events() as its lookup. Link libpmu64-profile.
#pragma once

#include "pmu64/event_spec.hpp"

namespace pmu64 {

/// An event of this machine's CPU, in any letter case. A unit mask follows a dot or a colon.
PMU64_API std::optional<EventSpec> vendor_event(std::string_view name);

/// All of them, in lower case.
PMU64_API std::vector<ListedEvent> vendor_events();

}  // namespace pmu64
