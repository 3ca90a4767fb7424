// A command is a file in this folder that declares options and calls tool/run/. It holds no logic.

#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <string>
#include <vector>

#include "support/error.hpp"

namespace abiparity {

enum class ExitStatus : std::uint8_t { Clean = 0, Findings = 1, Incomplete = 2 };

/// -I and its kin, and then what stood after `--` on the command line.
using CompilerFlags = std::vector<std::string>;

/// A subcommand, and what to do when it is the one chosen.
struct Command {
  CLI::App* app = nullptr;
  std::function<Expected<ExitStatus>(const CompilerFlags&)> run;
};

Command add_check(CLI::App& program);
Command add_dump(CLI::App& program);
Command add_drift(CLI::App& program);
Command add_audit(CLI::App& program);
Command add_mirror(CLI::App& program);
Command add_fix(CLI::App& program);
Command add_gen(CLI::App& program);
Command add_explain(CLI::App& program);
Command add_abis(CLI::App& program);

}  // namespace abiparity
