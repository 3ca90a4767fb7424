// The counters of one run of `pmu64 stat`: one set for the whole target, or one for each of its
// threads or CPUs.
#pragma once

#include "pmu64/counters.hpp"
#include "stat.hpp"
#include "stat_table.hpp"

namespace pmu64::monitor {

/// Throws pmu64::Exception.
class StatCounters {
 public:
  StatCounters(const StatOptions& options, const Target& target);

  void enable();
  void disable();
  /// Workload::wait(), during which the CPUs that come online are added.
  bool wait(Workload& workload, std::int32_t timeout_ms);
  /// What was counted since the last call, event by event.
  std::vector<StatRow> read();
  /// Why events could not be counted, a line for each reason.
  std::string notes() const;

 private:
  struct Part {
    std::string label;
    std::int32_t cpu;  // -1 unless the part is one CPU.
    Counters counters;
    std::vector<Count> previous;
  };

  void add_cpu(const std::vector<EventGroup>& groups, std::int32_t cpu);
  void add_new_cpus();
  void add_threads(const std::vector<EventGroup>& groups, const Target& target);
  Result<void> add(const std::vector<EventGroup>& groups, const Target& target, std::string label,
                   std::int32_t cpu = -1);

  std::vector<Part> parts_;
  // Under -A: what a CPU counts that has no part yet.
  std::vector<EventGroup> groups_for_new_cpus_;
  std::int32_t cgroup_descriptor_ = -1;
  bool hides_idle_threads_ = false;
};

}  // namespace pmu64::monitor
