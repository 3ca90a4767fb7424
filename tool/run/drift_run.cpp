#include "run/drift_run.hpp"

#include <llvm/Support/BuryPointer.h>

#include <set>

#include "drift/drift.hpp"
#include "policy/names.hpp"
#include "policy/policy.hpp"
#include "read/read.hpp"
#include "run/changed_headers.hpp"
#include "run/unchecked_versions.hpp"
#include "run/versions.hpp"

namespace abiparity {
namespace {

std::vector<std::string> snapshot_abis(const Both<Version>& versions) {
  std::set<const Abi*> abis;
  for (const Version* version : {&versions.left, &versions.right}) {
    if (!version->snapshot) continue;
    for (const Interface& interface : *version->snapshot->interfaces) abis.insert(&interface.abi());
  }
  std::vector<std::string> names;
  names.reserve(abis.size());
  for (const Abi* abi : abis) names.push_back(abi->name);
  return names;
}

/// One side for each ABI.
Error add_sides(const Version& version, const char* age, InputSettings input, Spec spec,
                std::vector<SidePtr>& sides) {
  // A revision was built with the flags that its own spec gave.
  if (version.is_revision && !spec.path.empty() && version.files->exists(spec.path)) {
    auto own = read_spec(spec.path, *version.files);
    if (!own) return fail("in the {0} revision: {1}", age, toString(own.takeError()));
    spec.flags = own->flags;
    spec.side_flags = own->side_flags;
  }
  input.paths = version.paths;
  auto on_each_abi = sides_for(input, spec);
  if (!on_each_abi) return on_each_abi.takeError();
  for (const SidePtr& plain : *on_each_abi) {
    Side side = *plain;
    side.label = text("{0} {1}", age, side.label);
    std::get<HeaderFiles>(side.source).files = version.files;
    if (version.snapshot) side.source = *version.snapshot;
    if (!version.compiled.empty()) side.source = files_for(*side.abi, version.compiled);
    sides.push_back(std::make_shared<const Side>(std::move(side)));
  }
  return Error::success();
}

Expected<Both<Version>> find_versions(const DriftSettings& settings, const Spec& spec) {
  const InputSettings& input = settings.input;
  if (!settings.git) return versions_from_paths(input.paths, spec.headers);
  if (input.system) return fail("--git reads the repository's headers, not the system's");
  std::vector<std::string> databases = input.compile_commands;
  databases.insert(databases.end(), {spec.compile_commands, spec.side_compile_commands.left,
                                     spec.side_compile_commands.right});
  std::erase(databases, "");
  return versions_from_git(input.paths, spec.headers, databases);
}

}  // namespace

Expected<DriftRun> run_drift(const DriftSettings& settings, const Spec& spec) {
  auto versions = find_versions(settings, spec);
  if (!versions) return versions.takeError();
  InputSettings input = settings.input;
  if (!settings.git && input.paths.size() == 1) input.system |= spec.system;
  std::vector<CompiledInput> compiled = versions->left.compiled;
  llvm::append_range(compiled, versions->right.compiled);
  if (input.abis.empty() && !compiled.empty()) {
    if (Error error = abi_names_of(compiled).moveInto(input.abis)) return error;
  }
  if (input.abis.empty() && spec.abis.empty()) input.abis = snapshot_abis(*versions);

  std::vector<SidePtr> sides;
  for (const bool is_old : {true, false}) {
    InputSettings own = input;
    // Here, two databases are those of the two versions.
    if (own.compile_commands.size() == 2)
      own.compile_commands = {input.compile_commands[is_old ? 0 : 1]};
    if (Error error = add_sides(versions->on(is_old), is_old ? "old" : "new", own, spec, sides))
      return error;
  }
  input.read.with_symbols = true;
  auto read = read_versions(sides, input.read);
  if (!read) return read.takeError();
  std::vector<Interface>* before = &read->interfaces;
  apply_names(spec.names, *before);
  const auto middle = before->begin() + std::ssize(*before) / 2;
  std::vector<Interface> after(std::make_move_iterator(middle),
                               std::make_move_iterator(before->end()));
  before->erase(middle, before->end());

  Report report{.kind = ReportKind::Drift};
  for (auto [old_side, new_side] : llvm::zip_equal(*before, after)) {
    settle_unchecked(old_side, new_side, /*share_paths=*/settings.git);
    report.scopes.push_back(new_side.abi().name);
    for (const Interface* side : {&old_side, &new_side})
      report.lacks_symbols |= !side->has_symbols && !side->units.empty();
  }
  report.findings = drift(*before, after);
  report.cover(*before);
  report.cover(after);
  report.record_count =
      std::max(count_records(*before, read->unchanged), count_records(after, read->unchanged));
  // A waiver of a change is not stale because these two versions lack that change.
  apply_policy(spec, after, Coverage{}, report);
  if (Error error = use_baseline(settings.baseline, spec, after, report)) return error;
  report.findings = fold_changes(std::move(report.findings));
  // Freeing the model piece by piece would only delay the exit.
  llvm::BuryPointer(std::make_unique<Both<std::vector<Interface>>>(
      Both<std::vector<Interface>>{std::move(*before), std::move(after)}));
  return DriftRun{std::move(report), {versions->left.name, versions->right.name}};
}

}  // namespace abiparity
