// The options that several commands share. Only main.cpp includes the headers that use CLI11, which
// is slow to compile.
#pragma once

#include <CLI/CLI.hpp>
#include <charconv>
#include <limits>
#include <memory>

#include "recording_input.hpp"
#include "workload.hpp"

namespace pmu64::monitor {

/// Reversed, as CLI11 wants them. It would split a command's "[ -f x ]" as a list, so such an
/// argument gets a NUL at its end, which add_command_words() takes off.
inline std::vector<std::string> arguments_for_cli11(int argc, char** argv) {
  std::vector<std::string> arguments;
  while (--argc > 0) {
    std::string& argument = arguments.emplace_back(argv[argc]);
    if (argument.starts_with('[') && argument.ends_with(']')) argument += '\0';
  }
  return arguments;
}

// CLI11 alone would read -1 as 2^64 - 1, and 010 as 8.
template <class T>
CLI::Option* add_count(CLI::App& command, const char* name, T& count, const char* help) {
  const auto parse = [name, &count](const std::string& text) {
    const char* end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data(), end, count);
    if (parsed.ec != std::errc() || parsed.ptr != end || count == 0) {
      throw CLI::ValidationError(name, "'" + text + "' is not a whole number from 1 to " +
                                           std::to_string(std::numeric_limits<T>::max()));
    }
  };
  return command.add_option_function<std::string>(name, parse, help)->type_name("N");
}

inline void add_input_options(CLI::App& command, InputOptions& options) {
  command.add_option("-i,--input", options.path, "The file (default: perf.data), or - for stdin")
      ->type_name("FILE");
  command.add_option("--symfs", options.symfs, "Look for the recorded programs under this folder")
      ->type_name("DIR");
  command.add_option("--kallsyms", options.kallsyms, "The recorded machine's /proc/kallsyms")
      ->type_name("FILE");
  command.add_flag("--no-demangle", options.no_demangle,
                   "Leave C++ and Rust names as they are stored");
  add_count(command, "--sort-window", options.sort_window_mib,
            "Hold at most N MiB of records to sort them by time (default: 64)");
}

inline CLI::Option* add_command_words(CLI::App& command, std::vector<std::string>& words,
                                      const char* help) {
  command.positionals_at_end();
  return command.add_option("COMMAND", words, help)
      ->type_name("")
      ->transform([](const std::string& word) { return word.substr(0, word.find('\0')); });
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
  command.add_option("-G,--cgroup", options.cgroup, "Watch what runs in this cgroup, or below it")
      ->type_name("NAME")
      ->check([](const std::string& name) { return name.empty() ? "the name is empty" : ""; })
      ->excludes(pids, tids);
  add_command_words(command, options.command, "Run this, and stop when it exits");
}

}  // namespace pmu64::monitor
