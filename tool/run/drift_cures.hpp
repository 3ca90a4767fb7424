// Gives breaking changes the edits with which they no longer break.

#pragma once

#include "run/drift_run.hpp"

namespace abiparity {

/// Each cure is proven by comparing the versions again, with the edits in memory. That is not tried
/// for a report whose cures would touch many files.
void attach_cures(DriftSettings settings, const Spec& spec, Report& report);

}  // namespace abiparity
