// `pmu64 script`: prints a recording, one sample a line.
#pragma once

#include <cstdint>
#include <string>

#include "sample_printer.hpp"

namespace pmu64::monitor {

struct ScriptOptions {
  std::string input = "perf.data";
  std::string fields;
  SampleLayout layout;
  bool header = false;
  std::uint16_t sort_window_mib = 64;
};

int run_script(const ScriptOptions& options);

}  // namespace pmu64::monitor
