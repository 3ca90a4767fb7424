// Sorts the words of a command line into those for CLI11 and those for the compiler. It also
// catches the slips for which CLI11 has no good words: typos, and variables that were not set.

#pragma once

#include "cli/command.hpp"

namespace abiparity {

struct CommandLine {
  /// In the order in which CLI11 takes them, the last first.
  std::vector<std::string> words;
  CompilerFlags flags;
};

/// `arguments` does not hold the program's name.
Expected<CommandLine> split_command_line(const CLI::App& program,
                                         std::vector<std::string> arguments);

}  // namespace abiparity
