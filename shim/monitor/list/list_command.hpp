// The command line of `pmu64 list`, for main.cpp.
#pragma once

#include "list.hpp"
#include "options.hpp"

namespace pmu64::monitor {

inline void add_list_command(CLI::App& app, int& status) {
  const auto patterns = std::make_shared<std::vector<std::string>>();
  CLI::App& list = *app.add_subcommand("list", "List this machine's events");
  list.add_option("GLOB", *patterns,
                  "A glob, part of a name, or hw, sw, cache, pmu, tracepoint or vendor")
      ->type_name("");
  list.callback([patterns, &status] { status = run_list(*patterns); });
}

}  // namespace pmu64::monitor
