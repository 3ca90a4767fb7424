// What `audit` needs for kernel code: the tree, the pairs that it runs, and each file's flags.

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Threading.h>

#include "abi/catalog.hpp"
#include "input/compile_database.hpp"
#include "input/make_text.hpp"
#include "input/paths.hpp"
#include "kernel_audit/verdict/kernel_audit.hpp"
#include "mend/mend.hpp"
#include "report/words/words.hpp"
#include "run/audit_run.hpp"
#include "run/since.hpp"
#include "support/encoding.hpp"
#include "support/glob.hpp"
#include "support/output_file.hpp"

namespace abiparity {
namespace {

/// The build tree is where the flags find the generated configuration.
Expected<std::string> build_folder_in(const Flags& flags) {
  for (const std::string& folder : include_folders(flags)) {
    if (llvm::sys::fs::exists(folder + "/generated/autoconf.h"))
      return llvm::sys::path::parent_path(folder).str();
  }
  return fail("the flags name no configured kernel; give --kernel");
}

Expected<std::vector<AbiPair>> kernel_pairs(const KernelBuild& build, const InputSettings& input,
                                            const Spec& spec) {
  const std::vector<std::string>& configured = build.configured_pairs();
  if (configured.empty()) {
    return fail(
        "the kernel in '{0}' runs no 32-bit programs: its configuration lacks CONFIG_COMPAT",
        build.build_folder());
  }
  // A spec's pairs are for its headers too, so those that this kernel lacks are no error.
  const std::vector<std::string>& named = input.pairs.empty() ? spec.pairs : input.pairs;
  auto pairs = parse_pairs(named.empty() ? configured : named);
  if (!pairs) return pairs;
  const auto is_missing = [&](const AbiPair& pair) {
    return !llvm::is_contained(configured, pair.name());
  };
  if (const auto missing = llvm::find_if(*pairs, is_missing);
      missing != pairs->end() && !input.pairs.empty()) {
    return fail("this kernel's configuration does not run {0}; it runs {1}", missing->name(),
                llvm::join(configured, " and "));
  }
  std::erase_if(*pairs, is_missing);
  return pairs->empty() ? parse_pairs(configured) : std::move(pairs);
}

/// The deepest folder that holds all the paths.
std::string common_folder(const std::vector<std::string>& paths) {
  std::string folder = real_path(paths.front());
  if (!llvm::sys::fs::is_directory(folder)) folder = llvm::sys::path::parent_path(folder).str();
  for (const std::string& path : paths) {
    while (folder != "/" && real_path(path) != folder && !path_below(real_path(path), folder)) {
      folder = llvm::sys::path::parent_path(folder).str();
    }
  }
  return folder;
}

llvm::StringRef name_of(llvm::StringRef path, const KernelBuild& build,
                        const KernelAuditRequest& request) {
  return path_below(path, build.source_folder())
      .value_or(path_below(path, request.roots.front()).value_or(path));
}

Error write_commands(const std::set<std::string>& files, const KernelAuditRequest& request,
                     const std::string& path) {
  std::string commands;
  for (const std::string& file : files) {
    Expected<Flags> flags = request.flags_for(file);
    // The report names a file whose flags are not known, and it has no command.
    if (errorToBool(flags.takeError())) continue;
    flags->push_back(file);
    commands += text("clang-{0} -fsyntax-only -nostdinc --target={1}", LLVM_VERSION_MAJOR,
                     request.pairs.front().kernel->target);
    for (const std::string& word : *flags) {
      commands += " '" + llvm::join(llvm::split(word, '\''), "'\\''") + "'";
    }
    commands += "\n";
  }
  return write_output(path, [&](llvm::raw_ostream& out) { out << commands; });
}

/// Where a copy was built, its files are read, with those that the build has added to the folders
/// that were named.
void move_to_copies(const KernelBuild& build, const InputSettings& input,
                    llvm::function_ref<bool(const std::string&)> is_skipped,
                    std::vector<FoundSource>& sources) {
  for (FoundSource& source : sources) source.path = real_path(build.copy_of(source.path));
  for (const std::string& file : build.answered_files()) {
    const std::string original = build.original_of(file);
    const auto holds_it = [&](const std::string& it) {
      return path_below(original, real_path(it));
    };
    if (!llvm::sys::fs::exists(original) && llvm::sys::fs::exists(file) && !is_skipped(original) &&
        llvm::any_of(input.paths, holds_it))
      sources.push_back({file});
  }
}

Error read_modules(const AuditSettings& settings, const KernelAuditRequest& request,
                   KernelBuild& build) {
  KernelBuild::ModuleOptions options{
      .top = request.roots.front(),
      .may_run = settings.asks_kbuild,
      .jobs = llvm::hardware_concurrency(request.read.jobs).compute_thread_count()};
  for (const llvm::StringRef word : settings.make_variables)
    options.command_line[word.split('=').first] = word.split('=').second;
  std::vector<std::string> files;
  files.reserve(request.sources.size());
  for (const FoundSource& source : request.sources) files.push_back(source.path);
  return build.read_modules(std::move(options), std::move(files));
}

/// A flag that is missing may hide a call, or change one in any file of the module.
void report_doubts(const std::vector<std::string>& files, const KernelAuditRequest& request,
                   bool has_asked, llvm::function_ref<bool(const std::string&)> has_own_command,
                   KernelBuild& build, Report& report) {
  llvm::StringMap<std::string> doubts;
  const auto doubt_about = [&](const std::string& file) {
    const auto [entry, is_new] = doubts.try_emplace(file);
    if (is_new && !has_own_command(file)) entry->second = build.doubt_about(file);
    return entry->second;
  };
  // A step that was not taken may add the first handler.
  Flags named = files;
  if (files.empty()) named = build.configurations_with_undone_steps();
  for (const std::string& file : named) {
    std::string doubt = doubt_about(file);
    for (const std::string& other : has_own_command(file) ? Flags() : build.module_of(file)) {
      // An object may be shipped, or come from assembly.
      if (doubt.empty() && llvm::sys::fs::exists(other)) doubt = doubt_about(other);
    }
    if (doubt.empty()) continue;
    const std::string original = build.original_of(file);
    report.unchecked.push_back(
        {name_of(original, build, request).str(), request.pairs.front().kernel->name,
         text("what its build may enable, which depends on {0}; {1}", doubt,
              has_asked ? "give the value as VAR=value, or build it first and leave out --make"
                        : "give --make, or build it first"),
         /*is_partial=*/true});
  }
}

Error print_runs(const std::vector<AuditedCall>& calls, const std::string& name) {
  bool is_found = false;
  for (const AuditedCall& call : calls) {
    if (call.facts.name != name) continue;
    is_found = true;
    llvm::errs() << printable(text("== {0}, {1}: {2}", call.handler, call.pair, why(call))) << "\n";
    for (const llvm::StringRef line : llvm::split(call.facts.runs, '\n'))
      llvm::errs() << printable(line) << "\n";
  }
  return is_found ? Error::success() : fail("--show-runs: no call is named '{0}'", name);
}

}  // namespace

Expected<Report> run_kernel_audit(const AuditSettings& settings, const Spec& spec) {
  const InputSettings& input = settings.input;
  const FileSystemPtr disk = llvm::vfs::getRealFileSystem();
  Flags own_flags = input.flags;
  if (Error error = settings.is_checker
                        ? flags_that_matter(input.flags, ".", *disk).moveInto(own_flags)
                        : check_flags(own_flags)) {
    return error;
  }
  auto folder = settings.kernel.empty() ? build_folder_in(own_flags) : settings.kernel;
  if (!folder) return folder.takeError();
  auto build = KernelBuild::open(*folder);
  if (!build) return build.takeError();

  KernelAuditRequest request{.roots = {common_folder(input.paths)},
                             .user_flags = spec.side_flags.left,
                             .shown_call = settings.shown_call,
                             .read = input.read};
  if (Error error = kernel_pairs(*build, input, spec).moveInto(request.pairs)) return error;
  std::vector<Unchecked> unread;
  if (Error error = find_sources(input.paths, {".c"}, &unread).moveInto(request.sources))
    return error;
  std::vector<std::string> skip = input.skip;
  llvm::append_range(skip, spec.skip);
  const auto is_skipped = [&](const std::string& path) {
    const llvm::StringRef name = name_of(path, *build, request);
    return llvm::any_of(skip, [&](const std::string& pattern) { return matches(pattern, name); });
  };
  std::erase_if(request.sources, [&](const FoundSource& it) { return is_skipped(it.path); });
  // Kbuild names every file in turn, also those that are to be skipped.
  if (request.sources.empty() && !settings.is_checker) return fail_all_skipped();

  if (Error error = read_modules(settings, request, *build)) return error;

  auto since = Since::open(input, spec, settings.baseline);
  if (!since) return since.takeError();
  if (Error error =
          since->keep_reached(request.sources, build->source_folder(), build->build_folder()))
    return error;
  if (!build->copies().empty()) move_to_copies(*build, input, is_skipped, request.sources);

  std::optional<CompileDatabase> database;
  llvm::StringMap<const CompileDatabase::Command*> commands;
  if (!input.compile_commands.empty()) {
    if (Error error = CompileDatabase::read(disk, input.compile_commands.back()).moveInto(database))
      return error;
    for (const CompileDatabase::Command& command : database->commands())
      commands[real_path(command.file)] = &command;
  }
  request.flags_for = [&](const std::string& path) -> Expected<Flags> {
    Flags flags;
    if (const CompileDatabase::Command* command = commands.lookup(path)) {
      if (Error error = database->flags_for(command->file).moveInto(flags)) return error;
    } else if (!settings.is_checker || path != request.sources.front().path) {
      flags = build->flags_for(path);
      if (settings.is_checker) return flags;
    }
    llvm::append_range(flags, own_flags);
    return flags;
  };

  auto audited = audit_kernel(*build, request);
  if (!audited) return audited.takeError();
  if (settings.proposes_cures) {
    if (Error error = add_cures(*build, request, spec.compat, *audited)) return error;
  }
  if (!settings.commands_path.empty()) {
    for (const auto& copy : build->copies()) copy->keep();
    if (Error error = write_commands(audited->compiled, request, settings.commands_path))
      return error;
  }
  Report& report = audited->report;
  const auto has_own_command = [&](const std::string& file) {
    return settings.is_checker || commands.contains(file);
  };
  report_doubts(audited->files, request, settings.asks_kbuild, has_own_command, *build, report);
  for (Unchecked& entry : report.unchecked) {
    for (const auto& copy : build->copies())
      entry.reason =
          replace_text(copy->folder(), display_path(*disk, copy->original()), entry.reason);
  }
  report_unread(unread, skip, report);
  if (!settings.shown_call.empty()) {
    if (Error error = print_runs(report.audit->calls, settings.shown_call)) return error;
  }
  for (const auto* calls : {&report.audit->calls, &audited->unlisted}) {
    for (const AuditedCall& call : *calls) {
      if (call.verdict() == CallVerdict::Unknown)
        report.unchecked.push_back(
            {call.driver, call.pair, why(call), /*is_partial=*/true, {call.facts.name}});
    }
  }
  return std::move(report);
}

}  // namespace abiparity
