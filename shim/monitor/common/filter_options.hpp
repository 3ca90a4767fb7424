// The options by which `script`, `report` and `diff` choose samples and frames, for main.cpp.
#pragma once

#include "options.hpp"

namespace pmu64::monitor {

// A comma between brackets is part of a name, as in "map<int, int>::find".
inline std::vector<std::string> names_in(const std::vector<std::string>& lists) {
  std::vector<std::string> names;
  for (const std::string& list : lists) {
    names.emplace_back();
    int depth = 0;
    for (const char letter : list.substr(0, list.find('\0'))) {
      depth += letter == '<' || letter == '('                  ? 1
               : (letter == '>' || letter == ')') && depth > 0 ? -1
                                                               : 0;
      letter == ',' && depth == 0 ? static_cast<void>(names.emplace_back())
                                  : names.back().push_back(letter);
    }
  }
  return names;
}

inline void add_filter_options(CLI::App& command, InputOptions& input) {
  FilterOptions& filter = input.filter;
  const auto add_names = [&](const char* option, std::vector<std::string>& names,
                             const char* help) {
    command
        .add_option_function<std::vector<std::string>>(
            option, [&names](const std::vector<std::string>& lists) { names = names_in(lists); },
            help)
        ->type_name("NAME,...")
        ->allow_extra_args(false);
  };
  const auto add_ids = [&](const char* option, std::vector<std::uint32_t>& ids, const char* help) {
    command.add_option(option, ids, help)
        ->type_name("ID,...")
        ->delimiter(',')
        ->allow_extra_args(false);
  };
  add_names("-c,--comms", filter.commands, "Only these commands");
  add_ids("--pid", filter.pids, "Only these processes");
  add_ids("--tid", filter.tids, "Only these threads");
  add_names("-d,--dsos", filter.objects, "Only these programs and libraries");
  add_names("-S,--symbols", filter.symbols, "Only these functions");
  command.add_option("-C,--cpu", filter.cpus, "Only these CPUs, such as 0-3,8")->type_name("LIST");
  command
      .add_option("--time", filter.times,
                  "Only START,STOP in seconds, or a part such as 10%/2 or 0%-10%")
      ->type_name("RANGE");
  command.add_flag("--inline,!--no-inline", input.inlines,
                   "Show inlined calls as frames (the default)");
}

}  // namespace pmu64::monitor
