#include "run/check_run.hpp"

#include <llvm/Support/BuryPointer.h>

#include "abi/rule_catalog.hpp"
#include "check/missing_names.hpp"
#include "check/roles.hpp"
#include "check/twins.hpp"
#include "model/rule_ids.hpp"
#include "policy/names.hpp"
#include "policy/policy.hpp"
#include "read/read.hpp"
#include "run/linked_pairs.hpp"
#include "run/since.hpp"
#include "run/unchecked_parts.hpp"

namespace abiparity {
namespace {

/// Proving a fix parses every header again, so a larger run does it only on request.
constexpr std::size_t most_headers_mended_unasked = 8;

/// The installed headers that the spec's twins are held against, for each side in turn.
Expected<std::vector<Interface>> read_originals(const Spec& spec, const CheckRun& run) {
  HeaderFiles installed{.system = true};
  for (const Twin& twin : spec.twins) {
    if (!twin.system_header.empty()) installed.paths.push_back(twin.system_header);
  }
  if (installed.paths.empty()) return std::vector<Interface>();
  std::vector<SidePtr> sides;
  for (const Interface& own : run.interfaces) {
    installed.sysroots = std::get<HeaderFiles>(own.side->source).sysroots;
    sides.push_back(std::make_shared<Side>(Side{own.side->label, own.side->abi, {}, installed}));
  }
  return read_sides(sides, run.mend_options.read);
}

Coverage coverage_of(const CheckSettings& settings, const Spec& spec, const ReadOptions& read) {
  // --since reads all that the spec is about, unless it reads nothing.
  const bool is_idle = read.only_headers && read.only_headers->empty();
  const InputSettings& input = settings.input;
  Coverage coverage{.all_headers = input.paths.empty() && input.skip.empty() && !is_idle,
                    .all_scopes = input.pairs.empty()};
  std::vector<RuleId>& idle = coverage.idle_rules;
  // One spec serves `audit` and `mirror` too, whose waivers this run cannot use.
  for (const Rule& rule : all_rules()) {
    if (llvm::is_contained({"audit", "mirror", "programs"}, rule.group)) idle.push_back(rule.id);
  }
  if (!settings.strict && !spec.strict) idle.push_back(RuleId::ImplicitPadding);
  if (spec.roles.empty())
    idle.insert(idle.end(), {RuleId::RoleWidth, RuleId::RoleAlignment, RuleId::UnmatchedRole});
  if (spec.twins.empty()) idle.insert(idle.end(), {RuleId::TwinMismatch, RuleId::UnmatchedTwin});
  return coverage;
}

Error check_claims(const Spec& spec, const Coverage& coverage, CheckRun& run) {
  auto originals = read_originals(spec, run);
  if (!originals) return originals.takeError();
  Report& report = run.report;
  for (const Interface& side : *originals) llvm::append_range(report.unchecked, side.unchecked);
  llvm::append_range(report.findings,
                     check_roles(spec.roles, run.interfaces, run.pairs, coverage.all_headers));
  llvm::append_range(report.findings, check_twins(spec.twins, run.interfaces, *originals, run.pairs,
                                                  coverage.all_headers && coverage.all_scopes));
  return Error::success();
}

}  // namespace

bool CheckRun::reads_installed_headers() const {
  return std::get<HeaderFiles>(pairs.front().user->source).system;
}

Expected<CheckRun> run_check(const CheckSettings& settings, const Spec& spec, bool with_claims) {
  auto input = with_headers_of(spec, settings.input);
  if (!input) return input.takeError();
  CheckRun run{
      .mend_options = {.read = input->read, .check = {.strict = settings.strict || spec.strict}}};
  for (const Twin& twin : spec.twins) run.mend_options.check.twins.push_back(twin.record);
  run.mend_options.after_reading = [names = spec.names](std::vector<Interface>& read) {
    apply_names(names, read);
  };
  if (Error error = pairs_for(*input, spec).moveInto(run.pairs)) return error;
  const Focus focus =
      settings.focus.is_narrow() ? settings.focus : Focus{spec.crossing, spec.records};
  auto since = Since::open(*input, spec, settings.baseline);
  if (!since) return since.takeError();
  input->read.with_symbols = llvm::any_of(run.pairs, is_linked_pair);
  // Twins, a focus and calls tie headers together that do not include each other.
  if (spec.twins.empty() && !focus.is_narrow() && !input->read.with_symbols) {
    if (Error error =
            since->reached_headers(sides_of(run.pairs), spec).moveInto(input->read.only_headers))
      return error;
    run.mend_options.read = input->read;
  }
  if (Error error = read_pairs(run.pairs, input->read).moveInto(run.interfaces)) return error;

  apply_names(spec.names, run.interfaces);

  Report& report = run.report;
  for (const SidePair& pair : run.pairs) report.scopes.push_back(pair.name());
  report.findings = check_every_reading(run.interfaces, run.pairs, run.mend_options.check);
  check_calls(run.interfaces, run.pairs, report.findings);
  const Coverage coverage = with_claims ? coverage_of(settings, spec, input->read) : Coverage{};
  if (Error error = with_claims ? check_claims(spec, coverage, run) : Error::success())
    return error;
  report.cover(run.interfaces);
  apply_policy(spec, run.interfaces, coverage, report);

  if (Error error = apply_focus(focus, spec, run.interfaces, report)) return error;
  // A fault that is out of focus is not gone.
  const std::vector<Interface> none;
  if (Error error = use_baseline(settings.baseline, spec, focus.is_narrow() ? none : run.interfaces,
                                 report)) {
    return error;
  }
  list_unchecked_parts(report);
  return run;
}

Expected<Report> finish_check(CheckRun run, std::optional<bool> with_fixes) {
  std::optional<Mending> mending;
  if (with_fixes.value_or(!run.reads_installed_headers() &&
                          run.report.header_count <= most_headers_mended_unasked)) {
    if (Error error = run.mend().moveInto(mending)) return error;
  }
  run.report.findings = fold_by_subject(fold_by_missing_name(std::move(run.report.findings)));
  if (mending) attach_fixes(*mending, run.report.findings);
  // Freeing the model piece by piece would only delay the exit.
  llvm::BuryPointer(std::make_unique<std::vector<Interface>>(std::move(run.interfaces)));
  return std::move(run.report);
}

}  // namespace abiparity
