#include "abi/catalog.hpp"
#include "cli/input_options.hpp"
#include "cli/output_options.hpp"
#include "cli/policy_options.hpp"
#include "extract/extract.hpp"
#include "snapshot/snapshot.hpp"

namespace abiparity {
namespace {

struct DumpCommand {
  InputOptions input;
  SpecOptions spec_options;
  std::vector<std::string> abi_names;
  std::string output = "-";

  Expected<ExitStatus> run(const CompilerFlags& flags) const {
    auto spec = spec_options.load();
    if (!spec) return spec.takeError();
    auto abis = parse_abis(chosen_or(abi_names, spec->abis));
    if (!abis) return abis.takeError();
    auto request = request_with_spec(input, flags, *spec);
    if (!request) return request.takeError();
    auto interfaces = extract(*request, *abis);
    if (!interfaces) return interfaces.takeError();

    const auto write = [&](llvm::raw_ostream& out) { write_snapshot(*interfaces, out); };
    if (Error error = write_output(output, write)) return error;
    return list_unchecked(*interfaces);
  }
};

}  // namespace

Command add_dump(CLI::App& program) {
  const auto command = std::make_shared<DumpCommand>();
  CLI::App& app = *program.add_subcommand("dump", "Write layouts and values as a JSON snapshot");
  app.add_option("PATH", command->input.paths, "Headers, or folders of them (default: the spec's)");
  add_abi_option(app, command->abi_names);
  command->input.add_to(app);
  command->spec_options.add_to(app);
  add_output_option(app, command->output);
  // So that scripts can pass every command the same option.
  app.add_option("--format")->check(CLI::IsMember({"json"}))->group("");
  return {&app, [command](const CompilerFlags& flags) { return command->run(flags); }};
}

}  // namespace abiparity
