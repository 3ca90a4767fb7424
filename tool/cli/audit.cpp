#include <llvm/Support/FileSystem.h>
#include <unistd.h>

#include <chrono>

#include "cli/input_options.hpp"
#include "cli/output_options.hpp"
#include "cli/policy_options.hpp"
#include "input/shell.hpp"
#include "run/audit_run.hpp"

namespace abiparity {
namespace {

/// One kernel file's time includes that of all the files that its calls lead to.
constexpr unsigned kernel_cpu_seconds = 300;

void show_bar(std::size_t done, std::size_t total) {
  constexpr std::size_t width = 30;
  llvm::errs() << "\r\033[K";
  if (done == total) return;
  llvm::errs() << text("Auditing [{0,-30}] {1} of {2} files",
                       std::string(done * width / total, '#'), done, total);
}

/// For a log, which a short run leaves alone.
void show_line(std::size_t done, std::size_t total) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::seconds interval(30);
  static Clock::time_point last = Clock::now();
  if (done == total || Clock::now() - last < interval) return;
  last = Clock::now();
  llvm::errs() << text("audited {0} of {1} files\n", done, total);
}

struct AuditCommand {
  AuditSettings settings;
  OutputOptions output;
  SpecOptions spec_options;

  Expected<ExitStatus> run(const CLI::App& app, const CompilerFlags& flags) {
    settings.input.flags = flags;
    std::erase_if(settings.input.paths, [&](const std::string& word) {
      if (!is_assignment(word) || llvm::sys::fs::exists(word)) return false;
      settings.make_variables.push_back(word);
      return true;
    });
    if (!settings.make_variables.empty() && settings.kernel.empty())
      return fail("'{0}' is for a module's makefile, and needs --kernel",
                  settings.make_variables[0]);
    if (settings.input.paths.empty()) return fail("name the source files, or a folder of them");
    if ((!settings.kernel.empty() || settings.is_checker) && app.count("--cpu-limit") == 0) {
      settings.input.read.cpu_seconds = kernel_cpu_seconds;
    }
    auto spec = spec_options.load();
    if (!spec) return spec.takeError();
    auto report = run_audit(settings, *spec);
    if (!report) return report.takeError();
    if (!settings.is_checker) return output.emit(*report);

    // As with sparse, a clean file is passed in silence, and the build goes on.
    if (report->findings.empty() && report->unchecked.empty() && output.format == "text")
      return ExitStatus::Clean;
    // `make -s` throws a checker's standard output away.
    if (output.format == "text") dup2(STDERR_FILENO, STDOUT_FILENO);
    auto status = output.emit(*report);
    return !status || app.count("--fail-on") > 0 ? std::move(status) : ExitStatus::Clean;
  }
};

}  // namespace

Command add_audit(CLI::App& program) {
  const auto command = std::make_shared<AuditCommand>();
  AuditSettings& settings = command->settings;
  InputSettings& input = settings.input;
  CLI::App& app = *program.add_subcommand("audit", "Find what source code does wrong on 32 bits");
  app.add_option("PATH", input.paths, "Source files, or folders of them; VAR=value for a makefile")
      ->required();
  CLI::Option* kernel =
      app.add_option("--kernel", settings.kernel,
                     "The code is the kernel's: its build tree or headers package")
          ->type_name("DIR");
  app.add_flag("--make", settings.asks_kbuild,
               "Ask Kbuild for a module's flags; runs its build scripts")
      ->needs(kernel);
  add_repeatable(app, "--pair", input.pairs, "USER:KERNEL",
                 "ABIs to compare (default: those that the kernel runs)")
      ->delimiter(',');
  add_repeatable(app, "-p", input.compile_commands, "PATH",
                 "Take flags from a compile_commands.json");
  add_repeatable(app, "--skip", input.skip, "GLOB", "Leave out the files that match");
  add_since_option(app, input);
  add_sysroot_option(app, input);
  add_worker_options(app, input.read);
  app.get_option("--cpu-limit")->description("For one file (default: 60, or 300 for kernel code)");
  input.read.progress = can_show_progress() ? show_bar : show_line;
  CLI::Option* patch = add_output_option(app, "--patch", settings.patch_path, OutputKind::Report,
                                         "Write the proven fixes as a diff");
  app.add_flag_callback(
         "--no-fixes", [command] { command->settings.proposes_cures = false; }, "Prove no fixes")
      ->excludes(patch);
  app.add_option("--probes", settings.probes_path, "Write a C program that shows each broken call")
      ->type_name("DIR")
      ->needs("--kernel");
  add_output_option(app, "--write-commands", settings.commands_path, OutputKind::Report,
                    "Write the Clang command for each kernel file");
  app.add_option("--show-runs", settings.shown_call, "Print the two runs of this call to stderr")
      ->type_name("NAME");
  app.add_flag("--checker", settings.is_checker)->group("");
  command->spec_options.add_to(app);
  add_baseline_options(app, settings.baseline);
  command->output.add_to(app, ReportKind::Check);
  return {&app, [command, &app](const CompilerFlags& flags) { return command->run(app, flags); }};
}

}  // namespace abiparity
