// The steps of `drift`: find the two versions, read them on each ABI, judge the changes, and apply
// the project's policy.

#pragma once

#include "run/baselines.hpp"
#include "run/settings.hpp"

namespace abiparity {

struct DriftSettings {
  /// Its paths are the words after `drift`: OLD and NEW, or revisions and then paths.
  InputSettings input;
  BaselineSettings baseline;
  bool git = false;
};

struct DriftRun {
  Report report;
  Both<std::string> version_names;
};

Expected<DriftRun> run_drift(const DriftSettings& settings, const Spec& spec);

}  // namespace abiparity
