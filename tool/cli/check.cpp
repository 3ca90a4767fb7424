#include "cli/input_options.hpp"
#include "cli/output_options.hpp"
#include "cli/policy_options.hpp"
#include "run/check_run.hpp"

namespace abiparity {
namespace {

struct CheckCommand {
  CheckSettings settings;
  OutputOptions output;
  SpecOptions spec_options;
  std::optional<bool> fixes;

  Expected<ExitStatus> run(const CompilerFlags& flags) {
    settings.input.flags = flags;
    auto spec = spec_options.load();
    if (!spec) return spec.takeError();
    auto checked = run_check(settings, *spec, /*with_claims=*/true);
    if (!checked) return checked.takeError();
    const bool shows_edits = output.format == "sarif" || output.format == "html" ||
                             (output.format == "text" && !output.style.quiet);
    if (!shows_edits && !fixes) fixes = false;
    auto report = finish_check(std::move(*checked), fixes);
    if (!report) return report.takeError();
    return output.emit(*report);
  }
};

}  // namespace

Command add_check(CLI::App& program) {
  const auto command = std::make_shared<CheckCommand>();
  CheckSettings& settings = command->settings;
  CLI::App& app = *program.add_subcommand("check", "Find what differs between two sides");
  add_headers_argument(app, settings.input);
  add_pair_option(app, settings.input);
  add_focus_options(app, settings.focus);
  add_since_option(app, settings.input);
  app.add_flag("--strict", settings.strict, "Also report implicit padding");
  app.add_flag_callback(
      "--fixes", [command] { command->fixes = true; },
      "Prove and show fixes (default: in text, SARIF and HTML, for up to 8 headers)");
  app.add_flag_callback("--no-fixes", [command] { command->fixes = false; }, "Show no edits");
  add_input_options(app, settings.input);
  command->spec_options.add_to(app);
  add_baseline_options(app, settings.baseline);
  command->output.add_to(app, ReportKind::Check);
  return {&app, [command](const CompilerFlags& flags) { return command->run(flags); }};
}

}  // namespace abiparity
