// The steps of `mirror`: read the program and the originals, compare them, and apply the
// project's policy.

#pragma once

#include "run/baselines.hpp"
#include "run/settings.hpp"

namespace abiparity {

struct MirrorSettings {
  std::string object;
  /// The originals. It names at most one ABI.
  InputSettings input;
  /// "MINE=THEIRS".
  std::vector<std::string> names;
  BaselineSettings baseline;
};

Expected<Report> run_mirror(const MirrorSettings& settings, const Spec& spec);

}  // namespace abiparity
