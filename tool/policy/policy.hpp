// Applies a project's own judgement to the findings: its levels and its waivers.

#pragma once

#include <vector>

#include "model/finding.hpp"
#include "policy/spec.hpp"

namespace abiparity {

/// How much of the spec a run looks at. A waiver is stale only if the run could have used it.
struct Coverage {
  bool all_headers = false;
  bool all_scopes = false;
  /// Rules that the run's options leave out.
  std::vector<RuleId> idle_rules;
};

/// Sets the spec's levels, and moves what the spec or a header's comment waives to
/// Report::suppressed. Adds a finding for each waiver that is stale or malformed.
/// The report must hold one finding a fault, and its scopes and unchecked headers.
void apply_policy(const Spec& spec, const std::vector<Interface>& interfaces,
                  const Coverage& coverage, Report& report);

}  // namespace abiparity
