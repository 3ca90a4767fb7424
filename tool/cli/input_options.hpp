#pragma once

#include "cli/command.hpp"
#include "input/request.hpp"

namespace abiparity {

/// The options of every command that parses headers. The command adds its own positionals.
struct InputOptions {
  std::vector<std::string> paths;
  bool system = false;
  std::vector<std::string> skip;
  std::vector<std::string> sysroots;
  std::string compile_commands;
  unsigned jobs = 0;
  bool isolated = false;

  void add_to(CLI::App& command);
  /// With a progress line, if standard error is a terminal.
  Expected<Request> request(const CompilerFlags& flags) const;
};

void add_sysroot_option(CLI::App& command, std::vector<std::string>& sysroots);
void add_pair_option(CLI::App& command, std::vector<std::string>& pairs);
void add_abi_option(CLI::App& command, std::vector<std::string>& abis);

}  // namespace abiparity
