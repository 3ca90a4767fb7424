// Machines whose cores are of several kinds, such as big.LITTLE. Each kind has a PMU of its own,
// and a kernel event counts with one PMU, so the library opens a hardware event on each CPU.
#pragma once

#include <vector>

#include "pmu64/event.hpp"

namespace pmu64 {

class CoreKinds {
 public:
  /// Those of this machine.
  CoreKinds();

  /// Whether the event needs a core's PMU, and there are several.
  bool splits(const EventSpec& spec) const;
  /// Whether it is an event of one kind alone.
  bool is_of_one_kind(const EventSpec& spec) const { return named_by(spec) != nullptr; }
  /// Ascending. Empty unless there are several kinds.
  std::vector<std::int32_t> cpus() const;
  /// False if the event names the PMU of another kind of core than this CPU's.
  bool counts_on(const EventSpec& spec, std::int32_t cpu) const;
  /// Opens the event with the PMU of the placement's CPU.
  Result<Event> open(const EventSpec& spec, Placement placement, const Event* leader) const;

 private:
  struct Kind {
    std::uint32_t pmu_type;
    std::vector<std::int32_t> cpus;
  };

  const Kind* named_by(const EventSpec& spec) const;
  const Kind* kind_of(std::int32_t cpu) const;

  std::vector<Kind> kinds_;
};

/// Opens a disabled event that needs no hardware counter, so that its time_running is all the time
/// that the thread of `hardware` spends on that event's CPU. It is exact if it may be pinned,
/// which would keep an exclusive event off the PMU.
Result<Event> open_presence_clock(const Event& hardware, bool may_pin);

}  // namespace pmu64
