// What a command watches (-p, -t, -a, -C, -G or a COMMAND), and when the watching ends.
#pragma once

#include <sys/resource.h>

#include <csignal>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "owned_descriptor.hpp"
#include "pmu64/target.hpp"

namespace pmu64::monitor {

struct WorkloadOptions {
  std::vector<std::int32_t> pids;
  std::vector<std::int32_t> tids;
  bool all_cpus = false;
  std::string cpus;
  std::string cgroup;
  std::vector<std::string> command;
};

/// In this order: construct, open events on target(), enable them unless the target is a
/// Kind::command, start(), wait() until it is true, report, and exit with exit_status().
/// Throws pmu64::Exception. From then on, SIGINT, SIGTERM and SIGHUP end the watching instead
/// of the monitor.
class Workload {
 public:
  /// Forks the command, if any, which waits for start().
  explicit Workload(const WorkloadOptions& options);
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  ~Workload();

  /// With neither a command nor an option, every CPU, as in perf.
  const Target& target() const { return target_; }
  /// As perf stat's heading names it: 'sleep 1', process id '7' or 'system wide'.
  const std::string& description() const { return description_; }

  /// Lets the command exec. Throws CommandNotRun if it cannot.
  void start();

  /// Sleeps until the watching is over (true), or else until `descriptor` is readable or the time
  /// is up (-1: never). It is over when the command exits; without one, at a signal or when all
  /// the watched processes have exited. A command is passed the signals that the monitor gets.
  bool wait(std::int32_t timeout_ms, std::int32_t descriptor = -1);

  /// The command's, or 128 plus the signal that killed it; 0 without a command.
  int exit_status() const { return exit_status_; }
  /// What the command and the children that it waited for have used, once it has exited.
  const std::optional<rusage>& usage() const { return usage_; }
  /// Whether a signal has asked the monitor to end.
  bool was_interrupted() const { return was_interrupted_; }

 private:
  void fork_command(const std::vector<std::string>& command);
  void handle_signal();
  bool watched_tasks_exited() const;

  std::optional<OwnedDescriptor> cgroup_;
  Target target_;
  std::string description_;
  std::string program_;
  int signals_ = -1;
  int channel_ = -1;  // To the child: a byte releases it, and it answers with exec's errno.
  std::int32_t child_ = 0;
  int exit_status_ = 0;
  std::optional<rusage> usage_;
  bool was_interrupted_ = false;
  bool over_ = false;
};

/// For exec, with its null at the end. It points into `command`.
std::vector<char*> argument_vector(const std::vector<std::string>& command);

/// main() exits as a shell would: 127 if the command was not found, else 126.
struct CommandNotRun : Exception {
  using Exception::Exception;
};

}  // namespace pmu64::monitor
