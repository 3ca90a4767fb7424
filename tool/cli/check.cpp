#include "rules/check.hpp"

#include "abi/catalog.hpp"
#include "cli/input_options.hpp"
#include "cli/output_options.hpp"
#include "extract/extract.hpp"

namespace abiparity {
namespace {

struct CheckCommand {
  InputOptions input;
  OutputOptions output;
  std::vector<std::string> pair_names;
  CheckOptions options;

  Expected<ExitStatus> run(const CompilerFlags& flags) const {
    auto pairs = parse_pairs(pair_names);
    if (!pairs) return pairs.takeError();
    auto request = input.request(flags);
    if (!request) return request.takeError();
    auto interfaces = extract(*request, abis_of(*pairs));
    if (!interfaces) return interfaces.takeError();

    Report report;
    for (const AbiPair& pair : *pairs) report.scopes.push_back(pair.name());
    report.cover(*interfaces);
    report.findings = fold_by_subject(check(*interfaces, *pairs, options));
    return output.emit(report);
  }
};

}  // namespace

Command add_check(CLI::App& program) {
  const auto command = std::make_shared<CheckCommand>();
  CLI::App& app = *program.add_subcommand("check", "Find what differs between two ABIs");
  app.add_option("PATH", command->input.paths, "Headers, or folders of them")->required();
  add_pair_option(app, command->pair_names);
  app.add_flag("--strict", command->options.strict, "Also report implicit padding");
  command->input.add_to(app);
  command->output.add_to(app, ReportKind::Check);
  return {&app, [command](const CompilerFlags& flags) { return command->run(flags); }};
}

}  // namespace abiparity
