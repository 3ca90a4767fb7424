#include "cli/policy_options.hpp"

#include "cli/input_options.hpp"
#include "cli/output_options.hpp"

namespace abiparity {

void SpecOptions::add_to(CLI::App& command) {
  CLI::Option* named =
      command
          .add_option("--spec", path, "The spec to follow (default: the nearest .abiparity.yaml)")
          ->type_name("FILE");
  command.add_flag("--no-spec", none, "Look for no .abiparity.yaml")->excludes(named);
}

Expected<Spec> SpecOptions::load() const {
  const std::string chosen = path.empty() && !none ? find_spec() : path;
  if (chosen.empty()) return Spec{};
  return read_spec(chosen);
}

void add_baseline_options(CLI::App& command, BaselineSettings& baseline) {
  command.add_option("--baseline", baseline.read_path, "Accept the findings that this file lists")
      ->type_name("FILE");
  add_output_option(command, "--write-baseline", baseline.write_path, OutputKind::Baseline,
                    "List every present finding in this file, and accept them");
}

void add_focus_options(CLI::App& command, Focus& focus) {
  command.add_flag("--crossing", focus.crossing, "Only what an ioctl, a role or a twin reaches");
  add_repeatable(command, "--record", focus.records, "GLOB",
                 "Only these records, and what they hold");
}

}  // namespace abiparity
