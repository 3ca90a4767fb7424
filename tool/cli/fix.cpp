#include <llvm/ADT/StringExtras.h>

#include "abi/catalog.hpp"
#include "cli/input_options.hpp"
#include "cli/output_options.hpp"
#include "cli/policy_options.hpp"
#include "extract/extract.hpp"
#include "report/summary.hpp"
#include "rewrite/mend.hpp"
#include "rewrite/patch.hpp"

namespace abiparity {
namespace {

void write_entries(const char* label, const std::vector<std::string>& entries,
                   llvm::raw_ostream& out) {
  for (const std::string& entry : entries) {
    out << text("  {0,-9}{1}\n", std::exchange(label, ""), printable(entry));
  }
}

void explain(const Mending& mending, bool is_written, llvm::raw_ostream& out) {
  const auto headline = [&](const Location& at, const char* verb, const Subject& subject) {
    out << printable(text("{0}:{1}: {2} '{3}'", at.path(), at.line, verb, subject.name));
  };
  for (const Fix& fix : mending.fixes) {
    headline(fix.location, is_written ? "mended" : "can mend", fix.subject);
    out << "\n";
    write_entries("edit:", fix.steps, out);
    write_entries("changes:", fix.effects, out);
    write_entries("caution:", fix.cautions, out);
  }
  for (const Unmended& left : mending.left) {
    headline(left.location, "left", left.subject);
    out << ": " << printable(left.reason) << "\n";
  }
  if (mending.fixes.empty() && mending.left.empty()) {
    out << "nothing to mend\n";
    return;
  }
  out << text("{0} {1} of {2} in {3}{4}\n", is_written ? "mended" : "can mend",
              mending.fixes.size(),
              count_of(mending.fixes.size() + mending.left.size(), "root cause"),
              count_of(mending.draft.changed().size(), "file"),
              is_written || mending.fixes.empty() ? "" : "; --write applies the diff");
}

struct FixCommand {
  InputOptions input;
  SpecOptions spec_options;
  BaselineOptions baseline;
  std::vector<std::string> pair_names;
  MendOptions options;
  std::string output = "-";
  bool write = false;

  Expected<ExitStatus> run(const CompilerFlags& flags) {
    auto spec = spec_options.load();
    if (!spec) return spec.takeError();
    auto pairs = parse_pairs(chosen_or(pair_names, spec->pairs));
    if (!pairs) return pairs.takeError();
    auto request = request_with_spec(input, flags, *spec);
    if (!request) return request.takeError();
    if (write && request->system) return fail("--write changes no installed header; mend a copy");
    auto interfaces = extract(*request, abis_of(*pairs));
    if (!interfaces) return interfaces.takeError();

    options.check.strict |= spec->strict;
    Report report;
    for (const AbiPair& pair : *pairs) report.scopes.push_back(pair.name());
    report.cover(*interfaces);
    report.findings = check(*interfaces, *pairs, options.check);
    apply_policy(*spec, *interfaces, {}, report);
    if (Error error = baseline.apply(*spec, *interfaces, report)) return error;

    auto mending = mend(*request, *pairs, *interfaces, report, options);
    if (!mending) return mending.takeError();
    // With --write, the diff goes only to a file that was asked for.
    if (!write || output != "-") {
      const auto diff = [&](llvm::raw_ostream& out) { write_unified_diff(mending->draft, out); };
      if (Error error = write_output(output, diff)) return error;
      llvm::outs().flush();
    }
    if (Error error = write ? write_files(mending->draft) : Error::success()) return error;
    const ExitStatus coverage = list_unchecked(*interfaces);
    explain(*mending, write, llvm::errs());
    if (coverage != ExitStatus::Clean) return coverage;

    const auto is_error = [](const auto& item) { return item.level == Level::Error; };
    const bool fails =
        write ? llvm::any_of(mending->left, is_error) : llvm::any_of(report.findings, is_error);
    return fails ? ExitStatus::Findings : ExitStatus::Clean;
  }
};

}  // namespace

Command add_fix(CLI::App& program) {
  const auto command = std::make_shared<FixCommand>();
  CLI::App& app = *program.add_subcommand("fix", "Mend headers that are not released yet");
  app.add_option("PATH", command->input.paths, "Headers, or folders of them (default: the spec's)");
  add_pair_option(app, command->pair_names);
  app.add_flag("--write", command->write, "Change the headers instead of printing a diff");
  app.add_flag("--strict", command->options.check.strict, "Also fill padding that moves nothing");
  app.add_flag("--pointee", command->options.name_pointee,
               "Make an ioctl that measures a pointer measure its target; changes 64-bit numbers");
  command->input.add_to(app);
  command->spec_options.add_to(app);
  app.add_option("--baseline", command->baseline.read_path,
                 "Leave the findings that this file lists")
      ->type_name("FILE");
  add_output_option(app, command->output);
  return {&app, [command](const CompilerFlags& flags) { return command->run(flags); }};
}

}  // namespace abiparity
