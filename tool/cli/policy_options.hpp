#pragma once

#include "cli/command.hpp"
#include "cli/input_options.hpp"
#include "policy/policy.hpp"

namespace abiparity {

/// --spec and --no-spec. What the command line names wins over the spec; flags and skips add up.
struct SpecOptions {
  std::string path;
  bool none = false;

  void add_to(CLI::App& command);
  /// The named spec, else the nearest .abiparity.yaml, else a default Spec.
  Expected<Spec> load() const;
};

/// The command line's request, completed from the spec. Fails if neither names a header.
Expected<Request> request_with_spec(const InputOptions& input, const CompilerFlags& flags,
                                    const Spec& spec);

/// The spec's flags, skips and compilation database, for a command that has its own paths.
void add_spec_settings(const Spec& spec, Request& request);

/// For pairs and ABIs: `parse_pairs(chosen_or(pairs, spec.pairs))`.
inline const std::vector<std::string>& chosen_or(const std::vector<std::string>& chosen,
                                                 const std::vector<std::string>& from_spec) {
  return chosen.empty() ? from_spec : chosen;
}

/// What a run covers, given the paths and the pairs or ABIs on its command line.
Coverage coverage_of(const InputOptions& input, const std::vector<std::string>& chosen_scopes);

/// --baseline and --write-baseline.
struct BaselineOptions {
  std::string read_path;
  std::string write_path;

  void add_to(CLI::App& command);
  /// Writes the baseline if asked to, and moves the findings that it lists to Report::suppressed.
  /// Call it after apply_policy and before fold_by_subject.
  Error apply(const Spec& spec, const std::vector<Interface>& interfaces, Report& report) const;
};

}  // namespace abiparity
