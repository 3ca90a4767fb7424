// Proposes the edits that need no thought: the handler that only passes calls on, and a case that
// a compat handler's list lacks. The caller proves each with a second audit.

#pragma once

#include "kernel_audit/verdict/table_auditor.hpp"
#include "model/finding.hpp"

namespace abiparity::audit {

struct Proposal {
  /// The table as it would be, where that can be audited without compiling.
  std::optional<Table> preview;
  /// It mends the calls that are lost at this line, if all of them are `same` afterwards.
  Location loss;
  /// One insertion.
  Cure cure;
};

std::vector<Proposal> propose_cures(const Table& table, const TableVerdicts& verdicts,
                                    Locator& locator);

/// Whether the proposal's calls are all `same` afterwards, and every other has its old verdict.
bool is_proven(const Proposal& proposal, const TableVerdicts& before, const TableVerdicts& after);

}  // namespace abiparity::audit
