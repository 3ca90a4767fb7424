#include "cli/input_options.hpp"
#include "cli/output_options.hpp"
#include "cli/policy_options.hpp"
#include "run/mirror_run.hpp"

namespace abiparity {
namespace {

struct MirrorCommand {
  MirrorSettings settings;
  OutputOptions output;
  SpecOptions spec_options;

  Expected<ExitStatus> run(const CompilerFlags& flags) {
    settings.input.flags = flags;
    auto spec = spec_options.load();
    if (!spec) return spec.takeError();
    auto report = run_mirror(settings, *spec);
    if (!report) return report.takeError();
    return output.emit(*report);
  }
};

}  // namespace

Command add_mirror(CLI::App& program) {
  const auto command = std::make_shared<MirrorCommand>();
  MirrorSettings& settings = command->settings;
  CLI::App& app = *program.add_subcommand(
      "mirror", "Hold a program's copies of records against their originals");
  app.add_option("OBJECT", settings.object,
                 "An object, archive, program or library with debug information")
      ->required();
  app.add_option("PATH", settings.input.paths,
                 "Headers, ELF files or raw BTF (default: the spec's headers)");
  add_repeatable(app, "--abi", settings.input.abis, "ABI",
                 "That of the originals (default: the 64-bit kernel that runs OBJECT)");
  add_repeatable(app, "--map", settings.names, "MINE=THEIRS",
                 "Pair two records of different names");
  add_input_options(app, settings.input);
  command->spec_options.add_to(app);
  add_baseline_options(app, settings.baseline);
  command->output.add_to(app, ReportKind::Check);
  return {&app, [command](const CompilerFlags& flags) { return command->run(flags); }};
}

}  // namespace abiparity
