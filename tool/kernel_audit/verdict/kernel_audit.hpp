// Audits source files of the kernel or of a module. Worker processes take one file at a time, and
// each keeps the files that calls have led it to, such as a core's, for the next.

#pragma once

#include <set>

#include "abi/catalog.hpp"
#include "input/compile_flags.hpp"
#include "input/kernel_build.hpp"
#include "input/read_options.hpp"
#include "input/source_files.hpp"
#include "model/finding.hpp"

namespace abiparity {

struct KernelAuditRequest {
  std::vector<FoundSource> sources;
  /// All end in the kernel's ABI.
  std::vector<AbiPair> pairs;
  /// A file's complete flags. It is called in the workers.
  std::function<Expected<Flags>(const std::string& path)> flags_for;
  /// Absolute folders that the names in reports are relative to, after the kernel's own.
  std::vector<std::string> roots;
  /// For the headers, as 32-bit programs compile them.
  Flags user_flags;
  /// The call whose two runs are kept.
  std::string shown_call;
  ReadOptions read;
};

/// The report has one finding a cause. Calls whose verdict is unknown are not yet among its
/// `unchecked`, and `unlisted` says for which handlers there may be more.
struct KernelAudit {
  Report report;
  std::vector<AuditedCall> unlisted;
  /// The files that were searched for handlers.
  std::vector<std::string> files;
  /// Those, and the files that calls led to.
  std::set<std::string> compiled;
};

Expected<KernelAudit> audit_kernel(KernelBuild& build, const KernelAuditRequest& request);

}  // namespace abiparity
