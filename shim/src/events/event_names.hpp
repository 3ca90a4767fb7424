// Looks up each kind of event name: generic, from sysfs, or a tracepoint's. parse_events() calls
// these once it has split a list.
#pragma once

#include <optional>

#include "pmu64/event_spec.hpp"

namespace pmu64 {

/// A hardware, software, cache or raw event.
std::optional<EventSpec> generic_event(std::string_view spelling);

/// `pmu/terms/`, where `pmu` may also be a generic event's name.
Result<EventSpec> event_with_terms(std::string_view pmu, std::string_view terms,
                                   const EventSources& sources);

/// The PMUs that list `name` among their events in sysfs.
std::vector<std::string> pmus_with_alias(std::string_view name, const EventSources& sources);

/// Whether the PMU with that EventAttr::type lists `term` in sysfs.
bool pmu_has_term(std::uint32_t type, std::string_view term, const EventSources& sources);

/// The hardware, software and cache events, for list_events().
std::vector<ListedEvent> list_generic_events();

/// Both parts may hold shell wildcards.
Result<std::vector<EventSpec>> tracepoints(std::string_view system, std::string_view name,
                                           const EventSources& sources);

}  // namespace pmu64
