#include "rules/check.hpp"

#include "abi/catalog.hpp"
#include "cli/input_options.hpp"
#include "cli/output_options.hpp"
#include "cli/policy_options.hpp"
#include "extract/extract.hpp"
#include "policy/roles.hpp"

namespace abiparity {
namespace {

struct CheckCommand {
  InputOptions input;
  OutputOptions output;
  SpecOptions spec_options;
  BaselineOptions baseline;
  std::vector<std::string> pair_names;
  bool strict = false;

  Expected<ExitStatus> run(const CompilerFlags& flags) const {
    auto spec = spec_options.load();
    if (!spec) return spec.takeError();
    auto pairs = parse_pairs(chosen_or(pair_names, spec->pairs));
    if (!pairs) return pairs.takeError();
    auto request = request_with_spec(input, flags, *spec);
    if (!request) return request.takeError();
    auto interfaces = extract(*request, abis_of(*pairs));
    if (!interfaces) return interfaces.takeError();

    const CheckOptions options{.strict = strict || spec->strict};
    Coverage coverage = coverage_of(input, pair_names);
    if (!options.strict) coverage.idle_rules.emplace_back("implicit-padding");
    if (spec->roles.empty()) llvm::append_range(coverage.idle_rules, role_rules);

    Report report;
    for (const AbiPair& pair : *pairs) report.scopes.push_back(pair.name());
    report.cover(*interfaces);
    report.findings = check(*interfaces, *pairs, options);
    llvm::append_range(report.findings, check_roles(spec->roles, *interfaces, *pairs, coverage));
    apply_policy(*spec, *interfaces, coverage, report);
    if (Error error = baseline.apply(*spec, *interfaces, report)) return error;
    report.findings = fold_by_subject(std::move(report.findings));
    return output.emit(report);
  }
};

}  // namespace

Command add_check(CLI::App& program) {
  const auto command = std::make_shared<CheckCommand>();
  CLI::App& app = *program.add_subcommand("check", "Find what differs between two ABIs");
  app.add_option("PATH", command->input.paths, "Headers, or folders of them (default: the spec's)");
  add_pair_option(app, command->pair_names);
  app.add_flag("--strict", command->strict, "Also report implicit padding");
  command->input.add_to(app);
  command->spec_options.add_to(app);
  command->baseline.add_to(app);
  command->output.add_to(app, ReportKind::Check);
  return {&app, [command](const CompilerFlags& flags) { return command->run(flags); }};
}

}  // namespace abiparity
