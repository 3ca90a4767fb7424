#include "drift/drift.hpp"

#include "abi/catalog.hpp"
#include "cli/input_options.hpp"
#include "cli/output_options.hpp"
#include "cli/policy_options.hpp"
#include "drift/sides.hpp"

namespace abiparity {
namespace {

struct DriftCommand {
  InputOptions input;
  OutputOptions output;
  SpecOptions spec_options;
  BaselineOptions baseline;
  std::vector<std::string> words;
  std::vector<std::string> abi_names;
  bool git = false;

  Expected<Sides> find_sides(const CompilerFlags& flags, const Spec& spec) const {
    auto request = input.request(flags);
    if (!request) return request.takeError();
    add_spec_settings(spec, *request);
    request->paths = spec.headers;
    if (git) return sides_from_git(words, *request);
    if (words.size() == 1) request->system |= spec.system;
    return sides_from_paths(words, *request);
  }

  Expected<ExitStatus> run(const CompilerFlags& flags) const {
    auto spec = spec_options.load();
    if (!spec) return spec.takeError();
    auto sides = find_sides(flags, *spec);
    if (!sides) return sides.takeError();
    auto abis = parse_abis(chosen_or(abi_names, chosen_or(spec->abis, snapshot_abis(*sides))));
    if (!abis) return abis.takeError();
    auto versions = read_sides(std::move(*sides), *abis);
    if (!versions) return versions.takeError();

    Report report{.kind = ReportKind::Drift};
    for (const Abi* abi : *abis) report.scopes.push_back(abi->name);
    report.cover(versions->before);
    report.cover(versions->after);
    report.findings = drift(versions->before, versions->after);
    // A waiver of a change is not stale because these two versions lack that change.
    apply_policy(*spec, versions->after, Coverage{}, report);
    if (Error error = baseline.apply(*spec, versions->after, report)) return error;
    report.findings = fold_changes(std::move(report.findings));
    return output.emit(report);
  }
};

}  // namespace

Command add_drift(CLI::App& program) {
  const auto command = std::make_shared<DriftCommand>();
  CLI::App& app = *program.add_subcommand("drift", "Judge what changed between two versions");
  app.add_option("SIDES", command->words,
                 "OLD NEW: each a header, a folder, a Linux tree or a snapshot.\n"
                 "With --git: [OLD [NEW]] [PATH]... (default: HEAD, the work tree, '.')");
  app.add_flag("--git", command->git, "OLD and NEW are revisions, or a range such as main...HEAD");
  add_abi_option(app, command->abi_names);
  command->input.add_to(app);
  command->spec_options.add_to(app);
  command->baseline.add_to(app);
  command->output.add_to(app, ReportKind::Drift);
  return {&app, [command](const CompilerFlags& flags) { return command->run(flags); }};
}

}  // namespace abiparity
