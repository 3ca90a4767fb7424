// What --baseline and --write-baseline do to a report.

#pragma once

#include "policy/spec.hpp"

namespace abiparity {

struct BaselineSettings {
  std::string read_path;
  std::string write_path;
};

/// Writes the baseline if asked to, and moves the findings that it lists to Report::suppressed.
/// The report must hold one finding a fault, and every finding of `interfaces`.
Error use_baseline(const BaselineSettings& settings, const Spec& spec,
                   const std::vector<Interface>& interfaces, Report& report);

}  // namespace abiparity
