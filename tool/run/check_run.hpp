// The steps of `check` and `fix`: read the pairs, run the rules, apply the project's policy, and
// mend what is left.

#pragma once

#include "fix/mend.hpp"
#include "policy/focus.hpp"
#include "run/baselines.hpp"
#include "run/settings.hpp"

namespace abiparity {

struct CheckSettings {
  InputSettings input;
  BaselineSettings baseline;
  Focus focus;
  bool strict = false;
};

struct CheckRun {
  std::vector<SidePair> pairs;
  std::vector<Interface> interfaces;
  /// With one finding a fault.
  Report report;
  MendOptions mend_options;

  Expected<Mending> mend() const {
    return abiparity::mend(pairs, interfaces, report, mend_options);
  }
  bool reads_installed_headers() const;
};

/// `with_claims`: also check the spec's roles and twins, and look for waivers that are stale.
Expected<CheckRun> run_check(const CheckSettings& settings, const Spec& spec, bool with_claims);

/// The report as it is shown. `with_fixes` is empty to leave it to the size of the run.
Expected<Report> finish_check(CheckRun run, std::optional<bool> with_fixes);

}  // namespace abiparity
