#include "cli/input_options.hpp"
#include "cli/output_options.hpp"
#include "cli/policy_options.hpp"
#include "run/fix_run.hpp"

namespace abiparity {
namespace {

struct FixCommand {
  CheckSettings check;
  FixSettings fix;
  SpecOptions spec_options;
  bool name_pointee = false;

  Expected<ExitStatus> run(const CompilerFlags& flags) {
    check.input.flags = flags;
    check.input.read.with_code = true;
    auto spec = spec_options.load();
    if (!spec) return spec.takeError();
    auto checked = run_check(check, *spec, /*with_claims=*/false);
    if (!checked) return checked.takeError();
    checked->mend_options.name_pointee = name_pointee;
    auto mending = run_fix(*checked, fix);
    if (!mending) return mending.takeError();
    const ExitStatus coverage = list_unchecked(checked->report.unchecked);
    describe_mending(*mending, fix.write, llvm::errs());
    if (coverage != ExitStatus::Clean) return coverage;
    return has_error_left(*checked, *mending, fix.write) ? ExitStatus::Findings : ExitStatus::Clean;
  }
};

}  // namespace

Command add_fix(CLI::App& program) {
  const auto command = std::make_shared<FixCommand>();
  CheckSettings& check = command->check;
  CLI::App& app = *program.add_subcommand("fix", "Mend headers that are not released yet");
  add_headers_argument(app, check.input);
  add_pair_option(app, check.input);
  add_focus_options(app, check.focus);
  app.add_flag("--write", command->fix.write, "Change the headers instead of printing a diff");
  app.add_flag("--strict", check.strict, "Also fill padding that moves nothing");
  app.add_flag("--pointee", command->name_pointee,
               "Make an ioctl that measures a pointer measure its target; changes 64-bit numbers");
  add_input_options(app, check.input);
  command->spec_options.add_to(app);
  app.add_option("--baseline", check.baseline.read_path, "Leave the findings that this file lists")
      ->type_name("FILE");
  add_output_option(app, command->fix.output);
  return {&app, [command](const CompilerFlags& flags) { return command->run(flags); }};
}

}  // namespace abiparity
