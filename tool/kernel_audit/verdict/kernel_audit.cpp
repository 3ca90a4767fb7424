#include "kernel_audit/verdict/kernel_audit.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include "kernel_audit/entries/operations.hpp"
#include "kernel_audit/entries/strays.hpp"
#include "kernel_audit/verdict/audit_workers.hpp"
#include "kernel_audit/verdict/entry_auditor.hpp"
#include "kernel_audit/verdict/findings.hpp"
#include "kernel_audit/verdict/sources.hpp"
#include "kernel_audit/verdict/table_auditor.hpp"

namespace abiparity {
namespace audit {
namespace {

/// Of a file's first table. Those of its others follow.
FirstClaims::Rank rank_of(std::size_t file) { return FirstClaims::Rank{file} << 32; }

struct StrayCall {
  std::string handler;
  AuditedCall call;
};

/// What a worker sends for one file.
struct FileVerdicts {
  std::string error;
  std::vector<TableVerdicts> tables;
  std::vector<std::string> undeclared;
  std::vector<AuditedCall> calls;
  std::vector<AuditedCall> unlisted;
  /// The handlers in tables that are not known, by identity_of().
  std::vector<StrayCall> strays;
  std::vector<std::string> compiled;
};

class FileAuditor {
 public:
  FileAuditor(KernelBuild& build, const KernelAuditRequest& request,
              std::vector<std::string> module_files, const std::vector<std::string>& audited,
              Locator& locator)
      : build_(build),
        request_(request),
        locator_(locator),
        linker_(build, std::move(module_files),
                [this](const std::string& path) {
                  if (llvm::sys::fs::exists(path)) compiled_.push_back(path);
                  return compile(build_, request_, path);
                }),
        tables_(linker_, locator, request.pairs, request.user_flags, request.shown_call),
        entries_(
            build, linker_, locator, tables_.programs(), request.pairs,
            [&audited](const std::string& path) { return llvm::is_contained(audited, path); },
            request.shown_call) {}

  FileVerdicts audit(const std::string& path, CoreShare share) {
    linker_.trim();
    Expected<const code::File&> file = linker_.file(path);
    if (!file) return {.error = toString(file.takeError())};
    FileVerdicts result{.undeclared = file->undeclared};
    for (const Table& table : ioctl_tables(*file)) {
      TableVerdicts& verdicts = result.tables.emplace_back(tables_.audit(table, share, {}));
      ++share.rank;
      if (!verdicts.unlisted) continue;
      for (const AbiPair& pair : request_.pairs) {
        result.unlisted.push_back({pair.name(), table.native.name(), verdicts.unlisted->location,
                                   locator_.name_of(path), *verdicts.unlisted});
      }
    }
    for (const Stream& stream : streams(*file))
      llvm::append_range(result.calls, tables_.audit(stream));
    add_strays(*file, result);
    if (Expected<EntryVerdicts> others = entries_.audit(*file)) {
      llvm::append_range(result.calls, others->calls);
      llvm::append_range(result.unlisted, others->unlisted);
    } else {
      result.error = toString(others.takeError());
    }
    result.compiled = std::exchange(compiled_, {});
    return result;
  }

 private:
  void add_strays(const code::File& file, FileVerdicts& result) {
    for (const auto& [handler, member, place] : strays_in(file, linker_)) {
      const Location location = locator_.brief(file, place);
      const CallFacts facts{.cause = CallCause::UnknownTable,
                            .name = handler.name() + "()",
                            .location = location,
                            .other = "'" + member + "'"};
      for (const AbiPair& pair : request_.pairs) {
        result.strays.push_back(
            {identity_of(handler),
             {pair.name(), handler.name(), location, locator_.name_of(file.path), facts}});
      }
    }
  }

  KernelBuild& build_;
  const KernelAuditRequest& request_;
  Locator& locator_;
  /// Since the last verdicts were sent.
  std::vector<std::string> compiled_;
  Linker linker_;
  TableAuditor tables_;
  EntryAuditor entries_;
};

/// The files to compile. The others are counted.
std::vector<std::string> choose_files(KernelBuild& build, const std::vector<FoundSource>& sources,
                                      AuditSummary& summary) {
  std::vector<std::string> chosen;
  std::vector<std::string> unconfigured;
  llvm::StringSet<> parts;
  std::set<std::string> fronts;
  for (const auto& [path, is_named] : sources) {
    if (!is_named && !build.builds(path)) {
      unconfigured.push_back(path);
      continue;
    }
    const auto content = llvm::MemoryBuffer::getFile(path);
    bool is_needed =
        is_named || !content || may_hold_handler((*content)->getBuffer(), build.holds(path));
    for (const std::string& part : included_sources(path, content ? (*content)->getBuffer() : "")) {
      parts.insert(part);
      is_needed = is_needed || may_hold_handler(content_of(part), build.holds(path));
    }
    if (const std::string front = content ? file_in_front_of((*content)->getBuffer()) : "";
        !front.empty() && build.holds(path))
      fronts.insert(build.source_folder() + "/" + front);
    if (is_needed) {
      chosen.push_back(path);
    } else {
      ++summary.without_handler_count;
    }
  }
  for (const std::string& front : fronts) {
    if (!llvm::is_contained(chosen, front)) chosen.push_back(front);
  }
  // What another source includes is read with that one, and may not compile alone.
  for (const auto& [path, is_named] : sources) {
    if (!is_named && parts.contains(path) && !build.lists(path)) std::erase(chosen, path);
  }
  summary.unconfigured_count =
      llvm::count_if(unconfigured, [&](const std::string& it) { return !parts.contains(it); });
  summary.source_count = chosen.size();
  return chosen;
}

/// Several tables, and several drivers, can share a handler.
void drop_repeats(std::vector<AuditedCall>& calls, bool by_table) {
  const auto key = [&](const AuditedCall& call) {
    const bool is_tables_own = by_table && call.facts.cause == CallCause::NoHandler;
    return std::tuple(std::string_view(call.driver), std::string_view(call.location.file()),
                      call.location.line, std::string_view(call.facts.name), call.facts.kind,
                      std::string_view(call.facts.when), std::string_view(call.facts.type),
                      std::string_view(call.pair), call.facts.cause,
                      is_tables_own ? std::string_view(call.facts.table) : "");
  };
  std::vector<AuditedCall> kept;
  std::map<decltype(key(calls.front())), const AuditedCall*> in_order;
  for (const AuditedCall& call : calls) in_order.try_emplace(key(call), &call);
  kept.reserve(in_order.size());
  for (const auto& [ignored, call] : in_order) kept.push_back(*call);
  calls = std::move(kept);
}

}  // namespace
}  // namespace audit

Expected<KernelAudit> audit_kernel(KernelBuild& build, const KernelAuditRequest& request) {
  KernelAudit result;
  Report& report = result.report;
  AuditSummary& summary = report.audit.emplace(AuditSummary{.is_kernel = true});
  for (const AbiPair& pair : request.pairs) report.scopes.push_back(pair.name());
  const std::vector<std::string>& files = result.files =
      audit::choose_files(build, request.sources, summary);
  result.compiled.insert(files.begin(), files.end());

  audit::Locator locator = audit::locator_for(build, request);
  audit::FileAuditor auditor(build, request, audit::given_files(build, request), files, locator);

  FirstClaims claims;
  std::vector<audit::FileVerdicts> verdicts(files.size());
  std::size_t done = 0;
  const auto finish = [&](std::size_t item, audit::FileVerdicts of_file) {
    verdicts[item] = std::move(of_file);
    if (request.read.progress) request.read.progress(++done, files.size());
  };
  if (Error error = audit::run_in_workers<audit::FileVerdicts>(
          files.size(), request.read,
          [&](std::size_t item) {
            return auditor.audit(files[item], {&claims, audit::rank_of(item)});
          },
          finish,
          [&](std::size_t item, std::string reason) {
            claims.release(audit::rank_of(item), audit::rank_of(item + 1));
            finish(item, {.error = std::move(reason)});
          }))
    return error;

  llvm::StringSet<> reached;
  for (auto [item, path, of_file] : llvm::enumerate(files, verdicts)) {
    for (auto [index, table] : llvm::enumerate(of_file.tables)) {
      table.drop_claimed({&claims, audit::rank_of(item) + index});
      llvm::append_range(summary.calls, table.calls);
      reached.insert(table.reached.begin(), table.reached.end());
    }
    if (!of_file.error.empty()) {
      report.unchecked.push_back(
          {locator.name_of(path), request.pairs.front().kernel->name, of_file.error});
    }
    if (!of_file.undeclared.empty()) {
      report.unchecked.push_back(
          {locator.name_of(path), request.pairs.front().kernel->name,
           text("it calls {0}(), which nothing declares, so it may be meant for another kernel or "
                "other flags",
                llvm::join(of_file.undeclared, "(), ")),
           /*is_partial=*/true});
    }
    result.compiled.insert(of_file.compiled.begin(), of_file.compiled.end());
    llvm::append_range(summary.calls, of_file.calls);
    llvm::append_range(result.unlisted, of_file.unlisted);
  }
  for (const audit::FileVerdicts& of_file : verdicts) {
    for (const auto& [handler, call] : of_file.strays) {
      if (!reached.contains(handler)) result.unlisted.push_back(call);
    }
  }
  audit::drop_repeats(summary.calls, /*by_table=*/true);
  report.findings = audit::findings_of(summary.calls, request.pairs);
  audit::drop_repeats(summary.calls, /*by_table=*/false);
  audit::drop_repeats(result.unlisted, /*by_table=*/false);
  return result;
}

}  // namespace abiparity
