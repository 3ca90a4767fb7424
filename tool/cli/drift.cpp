#include "cli/input_options.hpp"
#include "cli/output_options.hpp"
#include "cli/policy_options.hpp"
#include "run/drift_cures.hpp"

namespace abiparity {
namespace {

struct DriftCommand {
  DriftSettings settings;
  OutputOptions output;
  SpecOptions spec_options;

  Expected<ExitStatus> run(const CompilerFlags& flags) {
    settings.input.flags = flags;
    auto spec = spec_options.load();
    if (!spec) return spec.takeError();
    auto compared = run_drift(settings, *spec);
    if (!compared) return compared.takeError();
    if (output.format == "html" || output.format == "sarif")
      attach_cures(settings, *spec, compared->report);
    output.style.versions = compared->version_names;
    return output.emit(compared->report);
  }
};

}  // namespace

Command add_drift(CLI::App& program) {
  const auto command = std::make_shared<DriftCommand>();
  DriftSettings& settings = command->settings;
  CLI::App& app = *program.add_subcommand("drift", "Judge what changed between two versions");
  app.add_option("SIDES", settings.input.paths,
                 "OLD NEW: each a header, a folder, a Linux tree, a shared library or a snapshot.\n"
                 "With --old-flags, --new-flags or --time64: PATH..., which are on both sides.\n"
                 "With --git: [OLD [NEW]] [PATH]... (default: HEAD, the work tree, '.')");
  app.add_flag("--git", settings.git, "OLD and NEW are revisions, or a range such as main...HEAD");
  add_repeatable(app, "--old-flags", settings.flags.left, "FLAGS",
                 "Compiler flags for the old side alone");
  add_repeatable(app, "--new-flags", settings.flags.right, "FLAGS",
                 "Compiler flags for the new side alone");
  app.add_flag("--time64", settings.time64,
               "Does it change with a 64-bit time_t and off_t? (default ABIs: i386, arm, ppc)");
  add_repeatable(app, "--old-headers", settings.headers.left, "PATH",
                 "The old library's public headers");
  add_repeatable(app, "--new-headers", settings.headers.right, "PATH",
                 "The new library's public headers");
  add_abi_options(app, settings.input);
  add_input_options(app, settings.input);
  command->spec_options.add_to(app);
  add_baseline_options(app, settings.baseline);
  command->output.add_to(app, ReportKind::Drift);
  return {&app, [command](const CompilerFlags& flags) { return command->run(flags); }};
}

}  // namespace abiparity
