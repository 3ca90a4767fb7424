#include "cli/input_options.hpp"
#include "run/explain_run.hpp"

namespace abiparity {

Command add_abis(CLI::App& program) {
  const auto input = std::make_shared<InputSettings>();
  CLI::App& app = *program.add_subcommand("abis", "List the ABIs, and where their headers are");
  add_sysroot_option(app, *input);
  return {&app, [input](const CompilerFlags&) -> Expected<ExitStatus> {
            if (Error error = list_abis(*input, llvm::outs())) return error;
            return ExitStatus::Clean;
          }};
}

}  // namespace abiparity
