#include "cli/input_options.hpp"
#include "cli/output_options.hpp"
#include "cli/policy_options.hpp"
#include "run/gen_run.hpp"
#include "run/public_headers.hpp"

namespace abiparity {
namespace {

struct DumpCommand {
  InputSettings input;
  std::vector<std::string> public_headers;
  SpecOptions spec_options;
  std::string output = "-";

  Expected<ExitStatus> run(const CompilerFlags& flags) {
    input.flags = flags;
    auto spec = spec_options.load();
    if (!spec) return spec.takeError();
    if (!public_headers.empty()) {
      auto unchecked = dump_library(input, public_headers, *spec, output);
      if (!unchecked) return unchecked.takeError();
      return list_unchecked(*unchecked);
    }
    auto left = run_dump(input, *spec, output);
    if (!left) return left.takeError();
    return list_unchecked(left->unchecked);
  }
};

}  // namespace

Command add_dump(CLI::App& program) {
  const auto command = std::make_shared<DumpCommand>();
  CLI::App& app = *program.add_subcommand("dump", "Write layouts and values as a JSON snapshot");
  add_headers_argument(app, command->input);
  add_repeatable(app, "--headers", command->public_headers, "PATH",
                 "The public headers, where PATH is a shared library");
  add_abi_options(app, command->input);
  add_input_options(app, command->input);
  command->spec_options.add_to(app);
  add_output_option(app, command->output, OutputKind::Snapshot);
  // So that scripts can pass every command the same option.
  app.add_option("--format")->check(CLI::IsMember({"json"}))->group("");
  return {&app, [command](const CompilerFlags& flags) { return command->run(flags); }};
}

}  // namespace abiparity
