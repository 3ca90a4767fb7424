// Apart from workload.hpp because CLI11 is slow to compile.
#pragma once

#include <CLI/App.hpp>

#include "workload.hpp"

namespace pmu64::monitor {

/// Reversed, as CLI11 wants them. It would split a command's "[ -f x ]" as a list, so such an
/// argument gets a NUL at its end, which add_workload_options() takes off.
inline std::vector<std::string> arguments_for_cli11(int argc, char** argv) {
  std::vector<std::string> arguments;
  while (--argc > 0) {
    std::string& argument = arguments.emplace_back(argv[argc]);
    if (argument.starts_with('[') && argument.ends_with(']')) argument += '\0';
  }
  return arguments;
}

inline void add_workload_options(CLI::App& command, WorkloadOptions& options) {
  const auto add_ids = [&](const char* name, std::vector<std::int32_t>& ids, const char* help) {
    return command.add_option(name, ids, help)->delimiter(',')->allow_extra_args(false);
  };
  auto* pids = add_ids("-p,--pid", options.pids, "Watch these processes, threads and children too");
  auto* tids = add_ids("-t,--tid", options.tids, "Watch these threads")->excludes(pids);
  pids->type_name("PID,...");
  tids->type_name("TID,...");
  command.add_flag("-a,--all-cpus", options.all_cpus, "Watch every CPU")->excludes(pids, tids);
  command.add_option("-C,--cpu", options.cpus, "Watch these CPUs, such as 0-3,8")
      ->type_name("LIST")
      ->excludes(pids, tids);
  command.add_option("COMMAND", options.command, "Run this, and stop when it exits")
      ->type_name("")
      ->transform([](const std::string& word) { return word.substr(0, word.find('\0')); });
  command.positionals_at_end();
}

}  // namespace pmu64::monitor
