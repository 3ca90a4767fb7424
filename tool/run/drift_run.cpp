#include "run/drift_run.hpp"

#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/FileSystem.h>

#include <set>

#include "drift/drift.hpp"
#include "policy/names.hpp"
#include "policy/policy.hpp"
#include "read/read.hpp"
#include "run/changed_headers.hpp"
#include "run/drift_readings.hpp"
#include "run/public_headers.hpp"
#include "run/snapshot_places.hpp"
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

/// With what the shorthands stand for: --time64 and --pkg-config.
Error spell_out(DriftSettings& settings, Spec& spec) {
  InputSettings& input = settings.input;
  if (settings.time64) {
    settings.flags.left.emplace_back("-U_TIME_BITS -U_FILE_OFFSET_BITS");
    settings.flags.right.emplace_back("-D_TIME_BITS=64 -D_FILE_OFFSET_BITS=64");
    if (input.abis.empty() && spec.abis.empty()) input.abis = {"i386", "arm", "ppc"};
  }
  const bool lacks_headers = input.paths.size() < (settings.only_flags_differ() ? 1 : 2);
  auto installed = resolve_packages(input, !settings.git && lacks_headers && spec.headers.empty());
  if (!installed) return installed.takeError();
  llvm::append_range(spec.headers, *installed);
  return Error::success();
}

Expected<Both<Version>> find_versions(const DriftSettings& settings, const Spec& spec) {
  const InputSettings& input = settings.input;
  if (settings.only_flags_differ())
    return versions_from_flags(input.paths.empty() ? spec.headers : input.paths, settings.flags);
  if (!settings.git) {
    const bool has_side_flags = !input.side_flags.left.empty() || !input.side_flags.right.empty();
    if (has_side_flags && input.paths.size() == 2 &&
        llvm::sys::fs::equivalent(input.paths[0], input.paths[1])) {
      return fail(
          "--user-flags and --kernel-flags reach OLD and NEW alike, so nothing can differ; "
          "name the headers once, with --old-flags or --new-flags");
    }
    return versions_from_paths(input.paths, spec.headers);
  }
  if (input.system) return fail("--git reads the repository's headers, not the system's");
  std::vector<std::string> databases = input.compile_commands;
  databases.insert(databases.end(), {spec.compile_commands, spec.side_compile_commands.left,
                                     spec.side_compile_commands.right});
  std::erase(databases, "");
  return versions_from_git(input.paths, spec.headers, databases);
}

Error choose_abis(InputSettings& input, const Spec& spec, const Both<Version>& versions) {
  std::vector<CompiledInput> compiled = versions.left.compiled;
  llvm::append_range(compiled, versions.right.compiled);
  if (input.abis.empty() && !compiled.empty()) return abi_names_of(compiled).moveInto(input.abis);
  if (input.abis.empty() && spec.abis.empty()) input.abis = snapshot_abis(versions);
  return Error::success();
}

/// How one version's headers are read: one side for each ABI.
Expected<std::vector<Side>> header_sides(const DriftSettings& settings, Spec spec,
                                         const Version& version, bool is_old) {
  const char* age = is_old ? "old" : "new";
  // A revision was built with the flags that its own spec gave.
  if (version.is_revision && !spec.path.empty() && version.files->exists(spec.path)) {
    auto own = read_spec(spec.path, *version.files);
    if (!own) return fail("in the {0} revision: {1}", age, toString(own.takeError()));
    spec.flags = own->flags;
    spec.side_flags = own->side_flags;
  }
  InputSettings input = settings.input;
  input.paths = version.paths;
  // Here, two databases are those of the two versions.
  if (input.compile_commands.size() == 2)
    input.compile_commands = {settings.input.compile_commands[is_old ? 0 : 1]};
  auto on_each_abi = sides_for(input, spec);
  if (!on_each_abi) return on_each_abi.takeError();
  std::vector<Side> sides;
  for (const SidePtr& plain : *on_each_abi) {
    Side& side = sides.emplace_back(*plain);
    side.label = text("{0} {1}", age, side.label);
    std::get<HeaderFiles>(side.source).files = version.files;
    for (const std::string& line : settings.flags.on(is_old))
      llvm::append_range(side.flags, split_flags(line));
  }
  return sides;
}

SidePtr with_source(Side side, const Version& version, bool only_exports) {
  if (version.snapshot) side.source = *version.snapshot;
  if (!version.compiled.empty()) {
    CompiledFiles files = files_for(*side.abi, version.compiled);
    files.only_exports = only_exports;
    side.source = std::move(files);
  }
  return std::make_shared<const Side>(std::move(side));
}

Expected<Versions> read_both(const DriftSettings& settings, const Spec& spec,
                             const Both<Version>& versions) {
  const bool are_libraries = versions.left.is_library() && versions.right.is_library();
  if (!are_libraries && (!settings.headers.left.empty() || !settings.headers.right.empty()))
    return fail("--old-headers and --new-headers go with two shared libraries");
  std::vector<Side> of_headers;
  std::vector<SidePtr> sides;
  for (const bool is_old : {true, false}) {
    auto own = header_sides(settings, spec, versions.on(is_old), is_old);
    if (!own) return own.takeError();
    for (const Side& side : *own)
      sides.push_back(with_source(side, versions.on(is_old), are_libraries));
    llvm::append_range(of_headers, *own);
  }
  ReadOptions options = settings.input.read;
  options.with_symbols =
      are_libraries || versions.left.compiled.empty() || versions.right.compiled.empty();
  // A compiled file has one reading, and so has a side that is told from the other by its flags.
  options.with_variants = versions.left.compiled.empty() && versions.right.compiled.empty() &&
                          !settings.only_flags_differ();
  options.only_named_folders = settings.only_flags_differ();
  if (!are_libraries && !settings.only_flags_differ()) return read_versions(sides, options);

  Versions read;
  if (Error error = read_sides(sides, options).moveInto(read.interfaces)) return error;
  for (auto [index, interface] : llvm::enumerate(read.interfaces)) {
    const auto& paths = settings.headers.on(index < sides.size() / 2);
    if (paths.empty()) continue;
    if (Error error = add_public_headers(interface, of_headers[index], paths, options))
      return error;
  }
  return read;
}

bool lacks_readings(const Interface& stored, const Interface& other) {
  return !stored.has_variants && !stored.library &&
         llvm::any_of(other.units, [](const Unit& it) { return !it.variants.empty(); });
}

}  // namespace

Expected<DriftRun> run_drift(DriftSettings settings, Spec spec) {
  if (Error error = spell_out(settings, spec)) return error;
  auto versions = find_versions(settings, spec);
  if (!versions) return versions.takeError();
  if (settings.edit_new_version)
    versions->right.files = settings.edit_new_version(versions->right.files);
  InputSettings& input = settings.input;
  if (!settings.git && input.paths.size() == (settings.only_flags_differ() ? 0 : 1))
    input.system |= spec.system;
  if (Error error = choose_abis(input, spec, *versions)) return error;
  auto read = read_both(settings, spec, *versions);
  if (!read) return read.takeError();
  std::vector<Interface>* before = &read->interfaces;
  apply_names(spec.names, *before);
  const auto middle = before->begin() + std::ssize(*before) / 2;
  std::vector<Interface> after(std::make_move_iterator(middle),
                               std::make_move_iterator(before->end()));
  before->erase(middle, before->end());

  Report report{.kind = ReportKind::Drift, .only_flags_differ = settings.only_flags_differ()};
  for (auto [old_side, new_side] : llvm::zip_equal(*before, after)) {
    settle_unchecked(old_side, new_side, /*share_paths=*/settings.git);
    report.scopes.push_back(new_side.abi().name);
    if (old_side.library && new_side.library) {
      report.export_count = llvm::count_if(
          old_side.library->unit.symbols, [](const Symbol& it) { return it.exported.has_value(); });
    }
    for (const Interface* side : {&old_side, &new_side})
      report.lacks_symbols |=
          !side->has_symbols && !side->units.empty() && !(old_side.library && new_side.library);
    report.lacks_readings |=
        lacks_readings(old_side, new_side) || lacks_readings(new_side, old_side);
  }
  report.findings = drift_in_every_reading(*before, after, settings.only_flags_differ());
  report.unchecked = unread_branches(*before, after);
  report.cover(*before);
  report.cover(after);
  report.record_count =
      std::max(count_records(*before, read->unchanged), count_records(after, read->unchanged));
  // A waiver of a change is not stale because these two versions lack that change.
  apply_policy(spec, after, Coverage{}, report);
  if (Error error = use_baseline(settings.baseline, spec, after, report)) return error;
  report.findings = fold_changes(std::move(report.findings));
  place_snapshot_findings(report.findings);
  // Freeing the model piece by piece would only delay the exit.
  llvm::BuryPointer(std::make_unique<Both<std::vector<Interface>>>(
      Both<std::vector<Interface>>{std::move(*before), std::move(after)}));
  return DriftRun{std::move(report), {versions->left.name, versions->right.name}};
}

}  // namespace abiparity
