// Names what to watch: threads, processes, a command or CPUs. Counters and Sampler take a Target,
// and open their events once for each of its placements.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "pmu64/result.hpp"

namespace pmu64 {

/// Where one kernel event counts: perf_event_open's `pid` and `cpu`.
struct Placement {
  std::int32_t thread = 0;  ///< 0: the calling thread; -1: every thread.
  std::int32_t cpu = -1;    ///< -1: any CPU.
  /// With every thread: only those in the cgroup whose folder this descriptor has open.
  std::int32_t cgroup = -1;

  bool operator==(const Placement&) const = default;
};

struct PMU64_API Target {
  enum class Kind : std::uint8_t {
    threads,    ///< Those threads alone.
    processes,  ///< All their threads, and the threads and children that these go on to start.
    command,    ///< Like `processes`, but counting begins by itself at the next exec.
    cpus,       ///< Whatever runs there. No ids: every online CPU.
  };

  Kind kind = Kind::threads;
  std::vector<std::int32_t> ids = {0};
  /// For Kind::cpus: see cgroup().
  std::int32_t cgroup_descriptor = -1;

  static Target this_thread() { return {}; }
  static Target thread(std::int32_t tid) { return {Kind::threads, {tid}}; }
  static Target this_process() { return process(0); }
  static Target process(std::int32_t pid) { return {Kind::processes, {pid}}; }
  /// For a child that has been forked and waits to exec.
  static Target command(std::int32_t pid) { return {Kind::command, {pid}}; }
  static Target cpu(std::int32_t cpu) { return {Kind::cpus, {cpu}}; }
  static Target all_cpus() { return {Kind::cpus, {}}; }
  /// What runs in a cgroup or below it, on those CPUs or else on all. `descriptor` is that of the
  /// cgroup's folder, and must stay open.
  static Target cgroup(std::int32_t descriptor, std::vector<std::int32_t> cpus = {}) {
    return {Kind::cpus, std::move(cpus), descriptor};
  }

  /// For Kind::cpus: its placement on that CPU, unless it names only others.
  std::optional<Placement> placement_on(std::int32_t cpu) const;

  bool follows_children() const { return kind == Kind::processes || kind == Kind::command; }

  /// One for each thread or CPU that the target has now.
  Result<std::vector<Placement>> placements() const;
};

/// Parses "0-3,8" into ascending CPU numbers.
PMU64_API Result<std::vector<std::int32_t>> parse_cpu_list(std::string_view list);
PMU64_API Result<std::vector<std::int32_t>> online_cpus();

}  // namespace pmu64
