#include "cli/policy_options.hpp"

#include "cli/input_options.hpp"

namespace abiparity {
namespace {

/// An unset variable in a CI script must not pass for an option that was left out.
CLI::Option* add_file_option(CLI::App& command, const char* name, std::string& path,
                             const char* help) {
  return command.add_option(name, path, help)
      ->type_name("FILE")
      ->check(
          [](const std::string& value) { return value.empty() ? "the file's name is empty" : ""; });
}

}  // namespace

void SpecOptions::add_to(CLI::App& command) {
  CLI::Option* named = add_file_option(command, "--spec", path,
                                       "The spec to follow (default: the nearest .abiparity.yaml)");
  command.add_flag("--no-spec", none, "Look for no .abiparity.yaml")->excludes(named);
}

Expected<Spec> SpecOptions::load() const {
  const std::string chosen = path.empty() && !none ? find_spec() : path;
  if (chosen.empty()) return Spec{};
  return read_spec(chosen);
}

void add_baseline_options(CLI::App& command, BaselineSettings& baseline) {
  add_file_option(command, "--baseline", baseline.read_path,
                  "Accept the findings that this file lists");
  add_file_option(command, "--write-baseline", baseline.write_path,
                  "List every present finding in this file, and accept them");
}

void add_focus_options(CLI::App& command, Focus& focus) {
  command.add_flag("--crossing", focus.crossing, "Only what an ioctl, a role or a twin reaches");
  add_repeatable(command, "--record", focus.records, "GLOB",
                 "Only these records, and what they hold");
}

}  // namespace abiparity
