#include "abi/resources.hpp"
#include "input/compile_database.hpp"
#include "input/paths.hpp"
#include "input/source_files.hpp"
#include "input/system_headers.hpp"
#include "policy/spec_yaml.hpp"
#include "program_audit/audit_programs.hpp"
#include "run/audit_run.hpp"
#include "run/since.hpp"

namespace abiparity {
namespace {

constexpr llvm::StringRef program_extensions[] = {".c", ".cc", ".cpp", ".cxx", ".c++", ".C"};

bool is_cxx_source(llvm::StringRef path, const Flags& flags) {
  const auto language =
      llvm::find_if(llvm::reverse(flags), [](llvm::StringRef it) { return it.starts_with("-x"); });
  if (language != flags.rend()) {
    return llvm::StringRef(*language == "-x" && language != flags.rbegin() ? *std::prev(language)
                                                                           : *language)
        .contains("++");
  }
  return is_cxx_header_name(path) || (!path.ends_with(".c") && !is_header_name(path));
}

/// Makes each file's whole command line for one side.
class SideFlags {
 public:
  static Expected<SideFlags> of(const Side& side) {
    if (Error error = check_flags(side.flags)) return error;
    const auto& request = std::get<HeaderFiles>(side.source);
    SideFlags made;
    made.own_ = side.flags;
    if (Error error = find_system_headers(request, *side.abi).moveInto(made.system_)) return error;
    if (request.compile_commands.empty()) return made;
    if (Error error = CompileDatabase::read(request.files, request.compile_commands)
                          .moveInto(made.database_)) {
      return error;
    }
    return made;
  }

  /// One for each command that compiles it.
  Expected<std::vector<Flags>> for_file(const std::string& path) {
    auto all = database_ ? database_->all_flags_for(path) : std::vector<Flags>(1);
    if (!all) return all;
    for (Flags& flags : *all) flags = whole_line(path, flags);
    return all;
  }

 private:
  Flags whole_line(const std::string& path, Flags given) const {
    llvm::append_range(given, own_);
    const bool is_cxx = is_cxx_source(path, given);
    // GCC 12 accepts what these name, and two of them are faults that the audit is to report.
    Flags flags{"-nostdinc",
                "-x",
                is_cxx ? "c++" : "c",
                is_cxx ? "-std=gnu++20" : "-std=gnu17",
                "-Wno-int-conversion",
                "-Wno-c++11-narrowing",
                "-Wno-implicit-int",
                "-Wno-register",
                "-Wno-implicit-function-declaration",
                "-Wno-incompatible-function-pointer-types"};
    // A folder may hold both languages, and a -std= of the other would stop Clang.
    llvm::copy_if(given, std::back_inserter(flags), [&](llvm::StringRef flag) {
      return !flag.starts_with("-Werror") &&
             (!flag.starts_with("-std=") || flag.contains("++") == is_cxx);
    });
    const auto search = [&](const std::string& folder) {
      flags.insert(flags.end(), {"-isystem", folder});
    };
    if (is_cxx) llvm::for_each(system_.cxx_folders, search);
    search(join_path(resource_folder, "clang"));
    llvm::for_each(system_.folders, search);
    search(join_path(resource_folder, "builtin"));
    return flags;
  }

  Flags own_;
  SystemHeaders system_;
  std::optional<CompileDatabase> database_;
};

Expected<std::vector<RoleClaim>> roles_with_built_in(const Spec& spec) {
  std::vector<RoleClaim> roles;
  for (const char* name : {"perf_event.yaml", "libperf_roles.yaml"}) {
    auto built_in = parse_spec(
        std::make_shared<const SourceFile>(name, name, true, std::string(resource(name))));
    if (!built_in) return built_in.takeError();
    llvm::append_range(roles, built_in->roles);
  }
  llvm::append_range(roles, spec.roles);
  return roles;
}

}  // namespace

Expected<Report> run_program_audit(const AuditSettings& settings, const Spec& spec) {
  auto pairs = pairs_for(settings.input, spec);
  if (!pairs) return pairs.takeError();
  std::vector<Unchecked> unread;
  auto files = find_sources(settings.input.paths, program_extensions, &unread);
  if (!files) return files.takeError();
  const std::vector<std::string>& skip = pairs->front().user->skip;
  std::erase_if(*files, [&](const FoundSource& it) { return is_skipped_source(it.path, skip); });
  if (files->empty()) return fail_all_skipped();
  ProgramAuditOptions options{.proposes_cures = settings.proposes_cures,
                              .read = settings.input.read};
  if (Error error = roles_with_built_in(spec).moveInto(options.roles)) return error;

  Report report{.audit = AuditSummary{}};
  std::vector<ProgramSource> sources;
  for (const SidePair& pair : *pairs) {
    report.scopes.push_back(pair.name());
    auto user = SideFlags::of(*pair.user);
    if (!user) return user.takeError();
    auto kernel = SideFlags::of(*pair.kernel);
    if (!kernel) return kernel.takeError();
    for (const FoundSource& file : *files) {
      Both<std::vector<Flags>> lines;
      if (Error error = user->for_file(file.path).moveInto(lines.left)) return error;
      if (Error error = kernel->for_file(file.path).moveInto(lines.right)) return error;
      for (const auto& [index, own] : llvm::enumerate(lines.left))
        sources.push_back(
            {file.path, pair, {own, lines.right[std::min(index, lines.right.size() - 1)]}});
    }
  }
  auto since = Since::open(settings.input, spec, settings.baseline);
  if (Error error = since ? since->keep_reached(sources) : since.takeError()) return error;
  llvm::StringSet<> paths;
  for (const ProgramSource& source : sources) paths.insert(source.path);
  report.audit->source_count = paths.size();
  auto audit = audit_programs(sources, options);
  if (!audit) return audit.takeError();
  report.findings = merge_scopes(std::move(audit->findings));
  // Several commands of one file may each show a fault.
  for (Finding& finding : report.findings) {
    llvm::StringSet<> scopes;
    std::erase_if(finding.occurrences,
                  [&](const Occurrence& at) { return !scopes.insert(at.scope).second; });
  }
  report.unchecked = std::move(audit->unchecked);
  report_unread(unread, skip, report);
  return report;
}

}  // namespace abiparity
