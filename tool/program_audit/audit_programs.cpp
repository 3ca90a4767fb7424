#include "program_audit/audit_programs.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/Threading.h>

#include <set>

#include "input/compile_flags.hpp"
#include "input/paths.hpp"
#include "input/source_files.hpp"
#include "model/rule_ids.hpp"
#include "program_audit/analysis.hpp"
#include "source_parser/source_parser.hpp"
#include "support/transfer.hpp"
#include "support/workers.hpp"

namespace abiparity {
namespace {

using FaultKind = ProgramFault::Kind;

std::pair<RuleId, Level> rule_and_level(const ProgramFault& fault) {
  const auto error_if = [](bool is_sure) { return is_sure ? Level::Error : Level::Warning; };
  switch (fault.kind) {
    case FaultKind::Narrowed:
    case FaultKind::NarrowedByCast:
    case FaultKind::NarrowedInSum:
    case FaultKind::NarrowedByFormat:
      return {RuleId::NarrowedMember,
              fault.may_fit ? Level::Note : error_if(fault.role.has_value())};
    case FaultKind::PointerWidened:
    case FaultKind::PointerWidenedAsSigned:
      return {RuleId::SignExtendedPointer, error_if(!fault.member.empty())};
    case FaultKind::ShiftMayOverflow:
      return {RuleId::ShortShift, error_if(fault.role == Role::Bitmask)};
    case FaultKind::ShiftOverflows:
      return {RuleId::ShortShift, Level::Error};
    case FaultKind::ComplementMasks:
    case FaultKind::ComplementStored:
      return {RuleId::ShortComplement, error_if(fault.role.has_value())};
    case FaultKind::WordsAsLongs:
    case FaultKind::BitmapAsLongs:
      return {RuleId::WordsAsLongs, error_if(!fault.member.empty())};
    case FaultKind::PlainLoad:
      return {RuleId::TornLoad, error_if(fault.is_live)};
    case FaultKind::EmulatedAtomicLoad:
      return {RuleId::TornLoad, Level::Note};
    case FaultKind::SystemCallCuts:
      return {RuleId::SyscallArgument, Level::Warning};
    case FaultKind::SystemCallShifts:
    case FaultKind::SystemCallReadsLess:
      return {RuleId::SyscallArgument, error_if(!fault.call.empty())};
    case FaultKind::SystemCallReadsMore:
      return {RuleId::SyscallArgument, Level::Error};
  }
  llvm_unreachable("every kind is handled");
}

/// Tells a fault from all others in one version of the source.
using SiteKey = std::tuple<RuleId, std::string, std::uint32_t>;

SiteKey by_offset(const FaultSite& site) {
  return {rule_and_level(site.fault).first, site.location.path(), site.location.offset};
}

/// No edit adds or removes a line, so this holds across them.
SiteKey by_line(const FaultSite& site) {
  return {rule_and_level(site.fault).first, site.location.path(), site.location.line};
}

std::string shown_path(llvm::StringRef path) {
  return display_path(*llvm::vfs::getRealFileSystem(), real_path(path));
}

struct FileResult {
  ProgramAnalysis analysis;
  /// Empty if it was parsed.
  std::string failure;
  /// Why GCC's branches were not read, where Clang's were.
  std::string failure_for_gcc;
  bool tests_compiler = false;
};

/// The work on one file and pair, in a worker.
class FileAudit {
 public:
  FileAudit(const ProgramSource& source, const ProgramAuditOptions& options, bool is_for_gcc)
      : source_(source), options_(options), is_for_gcc_(is_for_gcc) {}

  FileResult run() {
    FileResult result = analyze(/*is_user=*/true, {});
    std::vector<FaultSite>& sites = result.analysis.sites;
    if (sites.empty()) return result;
    std::set<SiteKey> before;
    for (const FaultSite& site : sites) before.insert(by_line(site));

    // Code that compiles for 32 bits alone has no such excuse.
    std::set<SiteKey> wrong_anyway;
    const FileResult wide = analyze(/*is_user=*/false, {});
    for (const FaultSite& site : wide.analysis.sites) wrong_anyway.insert(by_offset(site));
    std::erase_if(sites,
                  [&](const FaultSite& site) { return wrong_anyway.contains(by_offset(site)); });
    keep_proven_edits(sites, before);
    return result;
  }

 private:
  FileResult analyze(bool is_user, std::map<std::string, std::string> overlay) const {
    llvm::StringMap<std::shared_ptr<const SourceFile>> files;
    const auto file_named = [&](llvm::StringRef path, llvm::StringRef content) {
      auto& file = files[path];
      if (!file) {
        const std::string shown = shown_path(path);
        file = std::make_shared<const SourceFile>(llvm::StringRef(shown).ltrim('/').str(), shown,
                                                  /*foreign=*/false, content.str());
      }
      return file;
    };
    FileResult result;
    Flags flags = source_.flags.on(is_user);
    if (is_for_gcc_) flags.insert(flags.begin(), "-fgnuc-version=12.2.0");
    Error error = parse_source(
        {.path = source_.path,
         .abi = (is_user ? source_.pair.user : source_.pair.kernel)->abi,
         .flags = std::move(flags),
         .overlay = std::move(overlay),
         .choose_body = [](const clang::FunctionDecl& function,
                           auto) { return is_own_function(function) ? Body::Always : Body::Never; },
         .on_compiler_test = [&] { result.tests_compiler = true; }},
        [&](clang::ASTContext& context) {
          result.analysis = analyze_program(context, options_.roles, file_named);
        });
    if (error) result.failure = toString(std::move(error));
    return result;
  }

  /// An edit stands if the file then compiles, its fault is gone, and no line has a new one.
  void keep_proven_edits(std::vector<FaultSite>& sites, const std::set<SiteKey>& before) const {
    // From the end of each file, so that no edit moves another.
    std::map<std::pair<std::string, std::uint32_t>, const Edit*, std::greater<>> edits;
    for (FaultSite& site : sites) {
      if (site.fault.may_fit || !options_.proposes_cures) site.edits.clear();
      for (const Edit& edit : site.edits)
        edits.try_emplace({edit.at.path(), edit.at.offset}, &edit);
    }
    if (edits.empty()) return;
    std::map<std::string, std::string> overlay;
    for (const auto& [place, edit] : edits) {
      std::string& content =
          overlay.try_emplace(real_path(place.first), edit->at.source->content).first->second;
      content.replace(edit->at.offset, edit->length, edit->replacement);
    }
    const FileResult mended = analyze(/*is_user=*/true, std::move(overlay));
    std::set<SiteKey> after;
    for (const FaultSite& site : mended.analysis.sites) after.insert(by_line(site));
    // A wider variable hands its fault on to where it is used.
    llvm::StringSet<> still_faulty;
    for (const FaultSite& site : mended.analysis.sites) {
      if (!before.contains(by_line(site))) still_faulty.insert(site.function);
    }
    for (FaultSite& site : sites) {
      if (!mended.failure.empty() || after.contains(by_line(site)) ||
          still_faulty.contains(site.function)) {
        site.edits.clear();
      }
    }
  }

  const ProgramSource& source_;
  const ProgramAuditOptions& options_;
  bool is_for_gcc_;
};

/// As GCC compiles the file, and as Clang does if it can tell them apart and no flag chooses one.
FileResult audit_file(const ProgramSource& source, const ProgramAuditOptions& options) {
  const Flags& flags = source.flags.left;
  const bool asks_for_clang =
      source.pair.user->abi->is_built_with_clang() ||
      llvm::any_of(flags, [](llvm::StringRef it) { return it.split('=').first == "-D__clang__"; });
  FileResult result = FileAudit(source, options, !asks_for_clang).run();
  if (!result.tests_compiler || decides(flags, Choice::Kind::Compiler, "")) return result;
  FileResult for_clang = FileAudit(source, options, /*is_for_gcc=*/false).run();
  if (!for_clang.failure.empty()) return result;
  if (!result.failure.empty()) {
    for_clang.failure_for_gcc = std::move(result.failure);
    return for_clang;
  }
  llvm::append_range(result.analysis.sites, for_clang.analysis.sites);
  for (const std::string& function : for_clang.analysis.unfollowed) {
    if (!llvm::is_contained(result.analysis.unfollowed, function))
      result.analysis.unfollowed.push_back(function);
  }
  return result;
}

/// Whether the member only brings back a pointer that the program, in any of its files, put there.
/// A cookie may come back in another record, as io_uring's user_data does.
bool is_own_pointer(const ProgramFault& fault, const std::set<SharedMemberName>& own_pointers) {
  if (fault.kind != FaultKind::Narrowed && fault.kind != FaultKind::NarrowedByCast) return false;
  static const llvm::Regex cookie("user|cookie|data|opaque|ctx|context|tag|priv|token|obj|_id$",
                                  llvm::Regex::IgnoreCase);
  const bool is_cookie = !fault.role && cookie.match(fault.member);
  return llvm::any_of(own_pointers, [&](const SharedMemberName& it) {
    return it.member == fault.member && (it.record == fault.record || is_cookie);
  });
}

Finding finding_at(FaultSite site, const SidePair& pair) {
  const auto [rule, level] = rule_and_level(site.fault);
  const std::string member = site.fault.member;
  Finding finding =
      finding_about(rule, level, std::move(site.function), site.location,
                    {pair.name(), {pair.user, pair.kernel}, facts_of(std::move(site.fault))});
  finding.member = member;
  finding.is_one_expression = true;
  finding.cure.edits = std::move(site.edits);
  return finding;
}

}  // namespace

Expected<ProgramAudit> audit_programs(const std::vector<ProgramSource>& sources,
                                      const ProgramAuditOptions& options) {
  std::vector<FileResult> results(sources.size());
  std::size_t done = 0;
  const auto settle = [&](std::size_t number, FileResult result) {
    results[number] = std::move(result);
    if (options.read.progress) options.read.progress(++done, sources.size());
  };
  Encoder encoder;
  std::map<std::size_t, Decoder> decoders;
  IsolatedWork work{.jobs = llvm::hardware_concurrency(options.read.jobs).compute_thread_count(),
                    .cpu_seconds = options.read.cpu_seconds};
  for (std::size_t number = 0; number < sources.size(); ++number) work.batches.push_back({number});
  work.run = [&](llvm::ArrayRef<std::size_t> numbers) {
    for (const std::size_t number : numbers) {
      begin_item(number);
      deliver(number, encoder.encode(audit_file(sources[number], options)));
    }
    return Error::success();
  };
  work.on_result = [&](std::size_t worker, std::size_t number, llvm::StringRef bytes) {
    settle(number, decoders[worker].decode<FileResult>(bytes));
  };
  work.on_loss = [&](std::size_t number, std::string reason) {
    settle(number, {.failure = std::move(reason)});
  };
  if (Error error = run_isolated(work)) return error;

  std::set<SharedMemberName> own_pointers;
  for (const FileResult& result : results) {
    own_pointers.insert(result.analysis.own_pointers.begin(), result.analysis.own_pointers.end());
  }
  ProgramAudit audit;
  // A header is met in many files, and a macro or a template may hold several faults in one place.
  std::set<std::pair<SiteKey, std::string>> listed;
  for (auto [source, result] : llvm::zip_equal(sources, results)) {
    const auto leave_unchecked = [&](std::string reason, bool is_partial) {
      audit.unchecked.push_back(
          {shown_path(source.path), source.pair.user->abi->name, std::move(reason), is_partial});
    };
    if (!result.failure.empty()) leave_unchecked(result.failure, /*is_partial=*/false);
    if (!result.failure_for_gcc.empty()) {
      leave_unchecked("its branches for GCC, which Clang cannot parse: " + result.failure_for_gcc,
                      /*is_partial=*/true);
    }
    for (const std::string& function : result.analysis.unfollowed) {
      leave_unchecked(text("Clang cannot work out the control flow of '{0}'", function),
                      /*is_partial=*/true);
    }
    for (FaultSite& site : result.analysis.sites) {
      if (is_own_pointer(site.fault, own_pointers)) continue;
      if (!listed.emplace(by_offset(site), source.pair.name()).second) continue;
      audit.findings.push_back(finding_at(std::move(site), source.pair));
    }
  }
  return audit;
}

}  // namespace abiparity
