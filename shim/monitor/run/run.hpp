// `pmu64 run`: becomes a command whose 32-bit perf requests are mended on their way to the kernel.
//
// A seccomp filter holds each such request until a supervisor process has looked at it. The command
// keeps this process, so its signals and its exit status need no passing on.
#pragma once

#include <string>
#include <vector>

namespace pmu64::monitor {

struct RunOptions {
  bool verbose = false;
  std::vector<std::string> command;
};

/// Returns only by throwing.
[[noreturn]] void exec_mended(const RunOptions& options);

}  // namespace pmu64::monitor
