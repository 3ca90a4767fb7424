#include "list.hpp"

#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "messages.hpp"
#include "pmu64/event.hpp"
#include "pmu64/profile.hpp"
#include "pmu64/vendor_events.hpp"
#include "text_output.hpp"

namespace pmu64::monitor {
namespace {

using Kind = ListedEvent::Kind;

struct KindNames {
  const char* label;
  std::string_view word;
  std::string_view other_word;
};

// By Kind.
constexpr std::array<KindNames, 6> kinds{{{"Hardware event", "hw", "hardware"},
                                          {"Software event", "sw", "software"},
                                          {"Hardware cache event", "cache", "hwcache"},
                                          {"Kernel PMU event", "pmu", "pmu"},
                                          {"Tracepoint event", "tracepoint", "tracepoint"},
                                          {"Vendor event", "vendor", "pfm"}}};

bool matches(const ListedEvent& event, const std::string& pattern) {
  const auto names_kind = [&](const KindNames& kind) {
    return pattern == kind.word || pattern == kind.other_word;
  };
  if (std::ranges::any_of(kinds, names_kind))
    return names_kind(kinds[static_cast<std::size_t>(event.kind)]);
  const std::string glob =
      pattern.find_first_of("*?[") != std::string::npos ? pattern : '*' + pattern + '*';
  return fnmatch(glob.c_str(), event.name.c_str(), FNM_CASEFOLD) == 0 ||
         (!event.other_name.empty() &&
          fnmatch(glob.c_str(), event.other_name.c_str(), FNM_CASEFOLD) == 0);
}

// A lack of privilege does not hide an event: the attempt to use it will say what to do.
bool machine_lacks(const EventSpec& spec) {
  const auto event = Event::open(spec);
  return !event && event.error().code == Errc::not_supported;
}

}  // namespace

int run_list(const std::vector<std::string>& patterns) {
  std::vector<ListedEvent> events = list_events();
  const bool has_pmu = !machine_lacks(parse_event("cycles:u").value());
  if (has_pmu) std::ranges::move(vendor_events(), std::back_inserter(events));
  std::erase_if(events, [&](const ListedEvent& event) {
    const bool is_wanted =
        patterns.empty() || std::ranges::any_of(patterns, [&](const std::string& pattern) {
          return matches(event, pattern);
        });
    const bool is_generic_hardware = event.kind == Kind::hardware || event.kind == Kind::cache;
    return !is_wanted || (is_generic_hardware &&
                          (!has_pmu || machine_lacks(parse_event(event.name + ":u").value())));
  });

  TextOutput out;
  for (const ListedEvent& event : events) {
    const std::string names =
        event.name + (event.other_name.empty() ? "" : " OR " + event.other_name);
    out.put(printed("  %-50s [%s]\n", names.c_str(),
                    kinds[static_cast<std::size_t>(event.kind)].label));
    if (!event.description.empty()) out.put("       [" + printable(event.description) + "]\n");
  }
  out.flush();
  if (events.empty()) warn("no event matches");
  if (!patterns.empty() && !events.empty()) return 0;
  if (!has_pmu) warn("hardware events are left out, since this machine has no PMU");
  if (has_pmu && !has_profile_libraries())
    warn("vendors' events are left out, since this pmu64 was built without libpfm4");
  if (const std::string folder = EventSources().tracepoints; access(folder.c_str(), R_OK) != 0) {
    warn("tracepoints are left out, since " + folder + " cannot be read");
  }
  return 0;
}

}  // namespace pmu64::monitor
