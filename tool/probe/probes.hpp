// Writes a C program for each broken call, which makes that call with the witness's input and says
// whether it worked. Nothing here runs one.

#pragma once

#include "model/call.hpp"

namespace abiparity {

struct Probe {
  std::string file_name;
  std::string source;
};

struct Probes {
  std::vector<Probe> all;
  /// The broken calls that no probe can make.
  std::vector<std::string> left_out;
};

/// A call that is broken on several pairs gets one.
Probes write_probes(const std::vector<AuditedCall>& calls);

}  // namespace abiparity
