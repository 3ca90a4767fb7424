#include "rules/check.hpp"

#include <llvm/Support/BuryPointer.h>

#include "abi/catalog.hpp"
#include "cli/input_options.hpp"
#include "cli/output_options.hpp"
#include "cli/policy_options.hpp"
#include "extract/extract.hpp"
#include "policy/roles.hpp"
#include "rewrite/mend.hpp"

namespace abiparity {
namespace {

/// Proving a fix parses every header again, so a larger run does it only on request.
constexpr std::size_t most_headers_mended_unasked = 8;

/// The installed headers that the spec's twins are held against.
Expected<std::vector<Interface>> extract_originals(const Spec& spec, const Request& request,
                                                   const std::vector<AbiPair>& pairs) {
  Request installed{.system = true, .sysroots = request.sysroots, .jobs = request.jobs};
  for (const Twin& twin : spec.twins) {
    if (!twin.system_header.empty()) installed.paths.push_back(twin.system_header);
  }
  if (installed.paths.empty()) return std::vector<Interface>();
  return extract(installed, abis_of(pairs));
}

struct CheckCommand {
  InputOptions input;
  OutputOptions output;
  SpecOptions spec_options;
  BaselineOptions baseline;
  std::vector<std::string> pair_names;
  bool strict = false;
  std::optional<bool> fixes;

  bool wants_fixes(const Request& request, const Report& report) const {
    const bool shows_edits =
        output.format == "sarif" || (output.format == "text" && !output.style.quiet);
    return fixes.value_or(shows_edits && !request.system &&
                          report.header_count <= most_headers_mended_unasked);
  }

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
    if (spec->twins.empty()) llvm::append_range(coverage.idle_rules, twin_rules);
    auto originals = extract_originals(*spec, *request, *pairs);
    if (!originals) return originals.takeError();

    Report report;
    for (const AbiPair& pair : *pairs) report.scopes.push_back(pair.name());
    for (const Interface& side : *originals) llvm::append_range(report.unchecked, side.unchecked);
    report.cover(*interfaces);
    report.findings = check(*interfaces, *pairs, options);
    llvm::append_range(report.findings, check_roles(spec->roles, *interfaces, *pairs, coverage));
    llvm::append_range(report.findings, check_twins(spec->twins, *interfaces, *originals, *pairs,
                                                    coverage.all_headers && coverage.all_scopes));
    apply_policy(*spec, *interfaces, coverage, report);
    if (Error error = baseline.apply(*spec, *interfaces, report)) return error;
    if (wants_fixes(*request, report)) {
      auto mending = mend(*request, *pairs, *interfaces, report, {.check = options});
      if (!mending) return mending.takeError();
      attach_fixes(*mending, report.findings);
    }
    report.findings = fold_by_subject(std::move(report.findings));
    // Freeing the model piece by piece would only delay the exit.
    llvm::BuryPointer(std::make_unique<std::vector<Interface>>(std::move(*interfaces)));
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
  app.add_flag_callback(
      "--fixes", [command] { command->fixes = true; },
      "Prove and show fixes (default: in text and SARIF, for up to 8 headers)");
  app.add_flag_callback("--no-fixes", [command] { command->fixes = false; }, "Show no edits");
  command->input.add_to(app);
  command->spec_options.add_to(app);
  command->baseline.add_to(app);
  command->output.add_to(app, ReportKind::Check);
  return {&app, [command](const CompilerFlags& flags) { return command->run(flags); }};
}

}  // namespace abiparity
