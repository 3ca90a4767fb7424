#pragma once

#include <llvm/Support/raw_ostream.h>

#include <string>
#include <vector>

#include "model/finding.hpp"
#include "support/error.hpp"

namespace abiparity {

/// One accepted fault. It holds no line number, so edits around the fault leave it alone.
struct BaselineEntry {
  std::string file;
  std::string subject;
  std::string member;
  std::string rule;
  /// In `drift`, the finding's message, so that a second change of the same thing is new.
  std::string change;
  Level level = Level::Error;
  std::vector<std::string> scopes;
  std::vector<std::string> affects;

  auto operator<=>(const BaselineEntry&) const = default;
};

struct Baseline {
  std::string path;
  ReportKind kind = ReportKind::Check;
  std::vector<BaselineEntry> entries;
};

/// Lists the report's findings, sorted. The report must hold one finding a fault.
Baseline baseline_of(const Report& report);

/// Moves the findings that the baseline lists to Report::suppressed, and adds a note for each
/// entry whose fault is gone from a header that was checked.
void apply_baseline(const Baseline& baseline, const std::vector<Interface>& interfaces,
                    Report& report);

Expected<Baseline> read_baseline(const std::string& path, ReportKind kind);

/// JSON with one entry a line.
void write_baseline(const Baseline& baseline, llvm::raw_ostream& out);

/// Fails if the file holds something other than a baseline, whole or damaged.
Error check_replaceable(const std::string& path);

}  // namespace abiparity
