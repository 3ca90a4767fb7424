// The options that say what to read, which most commands share.

#pragma once

#include "cli/command.hpp"
#include "run/settings.hpp"

namespace abiparity {

/// Those of every command that parses headers. The command adds its own positionals.
void add_input_options(CLI::App& command, InputSettings& input);

/// -j and --cpu-limit.
void add_worker_options(CLI::App& command, ReadOptions& read);
void add_headers_argument(CLI::App& command, InputSettings& input);
void add_sysroot_option(CLI::App& command, InputSettings& input);
void add_pair_option(CLI::App& command, InputSettings& input);
/// --abi and --side.
void add_abi_options(CLI::App& command, InputSettings& input);

/// Takes one value each time that it is given, so that it cannot swallow a path.
CLI::Option* add_repeatable(CLI::App& command, const char* name, std::vector<std::string>& values,
                            const char* type, const char* help);

/// Whether standard error is a terminal that can erase a line.
bool can_show_progress();

void add_since_option(CLI::App& command, InputSettings& input);

}  // namespace abiparity
