// The options that bring in a project's own judgement: its spec, its baseline and its focus.

#pragma once

#include "cli/command.hpp"
#include "policy/focus.hpp"
#include "run/baselines.hpp"

namespace abiparity {

/// --spec and --no-spec.
struct SpecOptions {
  std::string path;
  bool none = false;

  void add_to(CLI::App& command);
  /// The named spec, else the nearest .abiparity.yaml, else a default Spec.
  Expected<Spec> load() const;
};

/// --baseline and --write-baseline.
void add_baseline_options(CLI::App& command, BaselineSettings& baseline);

/// --crossing and --record.
void add_focus_options(CLI::App& command, Focus& focus);

}  // namespace abiparity
