// Parses the values of -e, for stat and record.
#pragma once

#include "pmu64/profile.hpp"
#include "pmu64/vendor_events.hpp"

namespace pmu64::monitor {

/// With vendors' names too. Throws pmu64::Exception.
inline std::vector<EventGroup> parse_event_list(const std::string& list) {
  auto groups = parse_events(list, {}, vendor_event);
  if (!groups && groups.error().code == Errc::unknown_event && !has_profile_libraries()) {
    Error error = groups.error();
    error.cure += "; this pmu64 was built without libpfm4, and so knows no vendor's names";
    error.raise();
  }
  return std::move(groups).value();
}

}  // namespace pmu64::monitor
