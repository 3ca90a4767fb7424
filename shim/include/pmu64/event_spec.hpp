// Turns the event names of perf, such as cycles:u, into what the kernel needs to open them.
// Counters and Sampler take the result.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pmu64/result.hpp"
#include "pmu64/wire.hpp"

namespace pmu64 {

struct EventSpec {
  std::string name;
  wire::EventAttr attr{};
  /// A count times `scale` is in `unit`: 1e-6 and "msec" for task-clock.
  double scale = 1;
  std::string unit;
  /// If the kernel lets this user see only user space, count that and add ":u" to the name, as
  /// perf does. False once a modifier has chosen the privilege levels.
  bool may_exclude_kernel = true;
  /// Lower precise_ip until the kernel accepts it: the modifier P.
  bool may_lower_precision = false;
  /// The CPUs that read a PMU shared by several, such as an uncore's. Empty for all others.
  std::vector<std::int32_t> cpus;
  /// Drop exclude_guest for a PMU that cannot tell guests apart. False once the modifier G or H has
  /// chosen, so that such a PMU refuses the event.
  bool may_count_guests = true;
};

/// Events that count at the same times, so that their ratios are exact. The first one leads.
using EventGroup = std::vector<EventSpec>;

/// Where PMUs and tracepoints describe themselves.
struct EventSources {
  std::string pmus = "/sys/bus/event_source/devices";
  std::string tracepoints = "/sys/kernel/tracing/events";
};

/// Parses a list as `perf stat -e` takes it; an event outside braces is a group of one.
/// Names match in any letter case, but modifiers do not.
///   cycles:u,{instructions,branches}:k,L1-dcache-load-misses,r1a8,mem:0x1000/8:w,
///   sched:sched_switch,cpu/event=0x3c,umask=1,name=mine/u,cpu-clock/period=100000/
PMU64_API Result<std::vector<EventGroup>> parse_events(std::string_view list,
                                                       const EventSources& sources = {});

/// Knows more names than the kernel does. vendor_event() of <pmu64/vendor_events.hpp> is one.
using EventLookup = std::function<std::optional<EventSpec>(std::string_view name)>;

/// The same, but asks `lookup` about each name that is neither generic nor in sysfs.
PMU64_API Result<std::vector<EventGroup>> parse_events(std::string_view list,
                                                       const EventSources& sources,
                                                       const EventLookup& lookup);

/// Parses exactly one event.
PMU64_API Result<EventSpec> parse_event(std::string_view name, const EventSources& sources = {});

/// Counts accesses to `address`, from address_of(); `access` is of wire::breakpoint_type values.
/// A `length` of 0 means 4 bytes of data, or whatever the running kernel wants for an instruction.
PMU64_API EventSpec breakpoint(std::uint64_t address, std::uint32_t access,
                               std::uint64_t length = 0);

struct ListedEvent {
  enum class Kind : std::uint8_t { hardware, software, cache, pmu, tracepoint, vendor };

  Kind kind = Kind::hardware;
  std::string name;
  std::string other_name;   ///< Another spelling, or empty.
  std::string description;  ///< Only vendors' events have one.
};

/// The generic events, whether or not this machine has them, then those of sysfs, and then the
/// tracepoints that this user may see.
PMU64_API std::vector<ListedEvent> list_events(const EventSources& sources = {});

/// The hardware and software events' names, without their other spellings.
PMU64_API std::vector<std::string> generic_event_names();

}  // namespace pmu64
