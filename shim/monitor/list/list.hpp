// `pmu64 list`: prints the events that -e takes on this machine, in the columns of perf list.
#pragma once

#include <string>
#include <vector>

namespace pmu64::monitor {

/// Each pattern is a glob, a part of a name, or a kind such as "hw". Returns the exit status.
int run_list(const std::vector<std::string>& patterns);

}  // namespace pmu64::monitor
