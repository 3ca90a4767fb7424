#include <llvm/ADT/StringExtras.h>

#include "cli/input_options.hpp"
#include "cli/output_options.hpp"
#include "cli/policy_options.hpp"
#include "report/summary.hpp"
#include "run/gen_run.hpp"

namespace abiparity {
namespace {

struct GenCommand {
  InputSettings input;
  SpecOptions spec_options;
  std::string output = "-";
  std::string dialect = "c";
  CompatOptions compat;
  CLI::App* asserts = nullptr;

  void add_shared_options(CLI::App& app) {
    add_headers_argument(app, input);
    add_pair_option(app, input);
    add_input_options(app, input);
    spec_options.add_to(app);
    add_output_option(app, output, OutputKind::Code);
  }

  Expected<ExitStatus> run(const CompilerFlags& flags) {
    input.flags = flags;
    compat.kernel_dialect = dialect == "kernel";
    auto spec = spec_options.load();
    if (!spec) return spec.takeError();
    auto left = asserts->parsed() ? run_gen_asserts(input, *spec, output)
                                  : run_gen_compat(input, *spec, compat, output);
    if (!left) return left.takeError();
    for (const Unconverted& record : left->unconverted) {
      const std::string words =
          text("{0}:{1}: no converters for '{2}': {3}", record.location.path(),
               record.location.line, record.record, record.reason);
      for (const llvm::StringRef line : llvm::split(words, '\n')) {
        llvm::errs() << printable(line) << "\n";
      }
    }
    for (const std::string& note : left->notes) llvm::errs() << "note: " << printable(note) << "\n";
    const ExitStatus coverage = list_unchecked(left->unchecked);
    return left->unconverted.empty() ? coverage : ExitStatus::Incomplete;
  }
};

}  // namespace

Command add_gen(CLI::App& program) {
  const auto command = std::make_shared<GenCommand>();
  CLI::App& app = *program.add_subcommand("gen", "Write static assertions, or compat code");
  app.require_subcommand(1);

  command->asserts = app.add_subcommand("asserts", "Pin sizes, offsets and ioctl numbers");
  add_abi_options(*command->asserts, command->input);
  command->add_shared_options(*command->asserts);

  CLI::App& compat = *app.add_subcommand("compat", "Write 32-bit twins and their converters");
  compat.add_option("--dialect", command->dialect, "Portable C, or the kernel's (default: c)")
      ->check(CLI::IsMember({"c", "kernel"}).description(""))
      ->type_name("c|kernel");
  add_repeatable(compat, "--record", command->compat.records, "GLOB",
                 "Only these records (default: all)");
  compat.add_option("--prefix", command->compat.prefix, "Of the twins' names (default: compat_)")
      ->type_name("WORD");
  compat
      .add_option("--handler", command->compat.handler,
                  "Also write a compat handler that calls this function")
      ->type_name("FUNCTION");
  add_repeatable(compat, "--argument", command->compat.arguments, "IOCTL=WAY:TYPE",
                 "What an ioctl passes, where its number does not say");
  command->add_shared_options(compat);
  return {&app, [command](const CompilerFlags& flags) { return command->run(flags); }};
}

}  // namespace abiparity
