// Audits a program's source files: finds what goes wrong on each pair's 32-bit side, and drops what
// is just as wrong on its 64-bit side. Each file is parsed in a worker process.

#pragma once

#include <string>
#include <vector>

#include "input/read_options.hpp"
#include "model/claims.hpp"
#include "model/finding.hpp"
#include "support/error.hpp"

namespace abiparity {

/// One source file on one pair.
struct ProgramSource {
  std::string path;
  SidePair pair;
  /// All of each side's compiler flags, its header folders among them.
  Both<std::vector<std::string>> flags;
};

struct ProgramAuditOptions {
  std::vector<RoleClaim> roles;
  /// Parse each faulty file once more with its edits, and offer those that mend it.
  bool proposes_cures = true;
  ReadOptions read;
};

struct ProgramAudit {
  /// One for each place and pair.
  std::vector<Finding> findings;
  std::vector<Unchecked> unchecked;
};

Expected<ProgramAudit> audit_programs(const std::vector<ProgramSource>& sources,
                                      const ProgramAuditOptions& options);

}  // namespace abiparity
