// The command line of `pmu64 run`, for main.cpp.
#pragma once

#include "options.hpp"
#include "run.hpp"

namespace pmu64::monitor {

inline void add_run_command(CLI::App& app) {
  const auto options = std::make_shared<RunOptions>();
  CLI::App& run =
      *app.add_subcommand("run", "Run a 32-bit monitor, and mend its requests for a 64-bit kernel");
  run.add_flag("-v,--verbose", options->verbose, "Say what is mended");
  add_command_words(run, options->command, "The monitor, or a program that starts it")->required();
  run.callback([options] { exec_mended(*options); });
}

}  // namespace pmu64::monitor
