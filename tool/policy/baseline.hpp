// A baseline lists the findings that a project accepts for now, so that only new ones fail.

#pragma once

#include <llvm/Support/raw_ostream.h>

#include <string>
#include <vector>

#include "model/facts/figures.hpp"
#include "model/finding.hpp"
#include "support/error.hpp"

namespace abiparity {

/// One accepted fault. It holds no line number, so edits around the fault leave it alone.
struct BaselineEntry {
  std::string file;
  std::string subject;
  std::string member;
  std::string rule;
  /// In `drift`, what changed, so that a second change of the same thing is new.
  Figures figures;
  /// Schema 1 has a sentence instead, and `figures` then holds only those that this states.
  std::string sentence;
  Level level = Level::Error;
  std::vector<std::string> scopes;
  std::vector<std::string> affects;

  auto operator<=>(const BaselineEntry&) const = default;
};

struct Baseline {
  std::string path;
  ReportKind kind = ReportKind::Check;
  std::vector<BaselineEntry> entries;
  /// False for one from a release that had only the main reading.
  bool covers_readings = true;
};

/// What is to replace the file at `path`: the report's findings, sorted, and the file's entries for
/// whatever the run failed to read. The report must hold one finding a fault. Fails if the file is
/// another command's baseline.
Expected<Baseline> renew_baseline(const std::string& path, const std::vector<Interface>& interfaces,
                                  const Report& report);

/// Moves the findings that the baseline lists to Report::suppressed, and adds a note for each
/// entry whose fault is gone from a header of `interfaces`.
void apply_baseline(const Baseline& baseline, const std::vector<Interface>& interfaces,
                    Report& report);

Expected<Baseline> read_baseline(const std::string& path, ReportKind kind);

/// JSON with one entry a line.
void write_baseline(const Baseline& baseline, llvm::raw_ostream& out);

/// The baseline that a run is about to replace, of either kind. Empty if the file is missing or
/// damaged, as by a merge conflict: writing it again is the cure for that.
Expected<std::optional<Baseline>> read_old_baseline(const std::string& path);

}  // namespace abiparity
