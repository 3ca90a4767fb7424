#include "cli/input_options.hpp"
#include "cli/output_options.hpp"
#include "cli/policy_options.hpp"
#include "run/explain_run.hpp"

namespace abiparity {
namespace {

struct ExplainCommand {
  std::string name;
  InputSettings input;
  std::string spec_path;

  Expected<ExitStatus> run(const CompilerFlags& flags) {
    if (name.empty()) list_rules(llvm::outs());
    if (name.empty()) return ExitStatus::Clean;
    if (input.paths.empty() && spec_path.empty()) {
      if (Error error = explain_rule(name, llvm::outs())) return error;
      return ExitStatus::Clean;
    }
    input.flags = flags;
    auto spec = SpecOptions{.path = spec_path, .none = true}.load();
    if (!spec) return spec.takeError();
    if (Error error = with_headers_of(*spec, input).moveInto(input)) return error;
    auto interfaces = read_for_explaining(input, *spec);
    if (!interfaces) return interfaces.takeError();
    const bool is_found = explain_record(name, *interfaces, llvm::outs());
    Report report;
    report.cover(*interfaces);
    const ExitStatus status = list_unchecked(report.unchecked);
    if (!is_found) return fail("found no record '{0}' there", name);
    return status;
  }
};

}  // namespace

Command add_explain(CLI::App& program) {
  const auto command = std::make_shared<ExplainCommand>();
  CLI::App& app = *program.add_subcommand("explain", "Explain a rule, or show a record's layouts");
  app.add_option("NAME", command->name, "A rule or a record; without it, list the rules");
  app.add_option("PATH", command->input.paths, "For a record: headers, or folders of them");
  add_pair_option(app, command->input);
  add_abi_options(app, command->input);
  add_input_options(app, command->input);
  app.add_option("--spec", command->spec_path, "Take headers, pairs and flags from this spec")
      ->type_name("FILE");
  return {&app, [command](const CompilerFlags& flags) { return command->run(flags); }};
}

}  // namespace abiparity
