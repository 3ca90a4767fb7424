// The command line of `pmu64 info`, for main.cpp.
#pragma once

#include "info.hpp"
#include "options.hpp"

namespace pmu64::monitor {

inline void add_info_command(CLI::App& app, int& status) {
  app.add_subcommand("info", "Show what this kernel and this machine can count")->callback([&] {
    status = run_info();
  });
}

}  // namespace pmu64::monitor
