// `pmu64 script`: prints a recording, one sample a line.
#pragma once

#include <string>

#include "recording_input.hpp"
#include "sample_printer.hpp"

namespace pmu64::monitor {

struct ScriptOptions {
  InputOptions input;
  std::string fields;
  SampleLayout layout;
  bool header = false;
};

int run_script(const ScriptOptions& options);

}  // namespace pmu64::monitor
