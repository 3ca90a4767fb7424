// `pmu64 diff`: says how each function's share of an event changed between two recordings.
#pragma once

#include <optional>

#include "recording_input.hpp"

namespace pmu64::monitor {

struct DiffOptions {
  std::string old_path = "perf.data.old";
  InputOptions input;  ///< The new recording, and how to read both.
  std::string event;
  bool children = false;
  bool quiet = false;
  double least_percent = 0;
  std::optional<std::string> flame_graph_path;
};

int run_diff(const DiffOptions& options);

}  // namespace pmu64::monitor
