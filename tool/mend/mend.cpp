#include "mend/mend.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "kernel_audit/verdict/audit_workers.hpp"
#include "mend/module_mender.hpp"
#include "model/facts/facts.hpp"

namespace abiparity {
namespace {

using mend::CallCure;
using mend::ModuleCure;

struct Module {
  std::vector<std::string> files;
  /// By the file that holds their table.
  std::map<std::string, std::vector<const AuditedCall*>> broken;
  ModuleCure cure;
};

std::vector<Module> modules_with_faults(KernelBuild& build, const KernelAudit& audited,
                                        const mend::Workshop& shop) {
  std::map<std::string, std::vector<const AuditedCall*>> by_driver;
  for (const AuditedCall& call : audited.report.audit->calls) {
    if (!call.facts.table.empty() &&
        (call.verdict() == CallVerdict::Rejected || call.verdict() == CallVerdict::Misread))
      by_driver[call.driver].push_back(&call);
  }
  std::map<std::vector<std::string>, Module> modules;
  for (const std::string& path : audited.files) {
    const auto broken = by_driver.find(shop.locator.name_of(path));
    if (broken == by_driver.end()) continue;
    std::vector<std::string> files = build.module_of(path);
    // Without a makefile to say so, a module is what lies in one folder.
    for (const std::string& other : shop.given) {
      if (!build.holds(path) &&
          llvm::sys::path::parent_path(other) == llvm::sys::path::parent_path(path))
        files.push_back(other);
    }
    files.push_back(path);
    llvm::sort(files);
    files.erase(llvm::unique(files), files.end());
    modules[files].files = files;
    modules[files].broken[path] = broken->second;
  }
  std::vector<Module> result;
  result.reserve(modules.size());
  for (auto& [files, module] : modules) result.push_back(std::move(module));
  return result;
}

/// The patch in words, as far as it is for the finding's calls.
std::string summary_of(const std::vector<const CallCure*>& calls, const std::string& pairs) {
  llvm::SetVector<llvm::StringRef> steps;
  std::vector<const CallCure*> left;
  for (const CallCure* call : calls) {
    steps.insert(call->steps.begin(), call->steps.end());
    if (call->steps.empty()) left.push_back(call);
  }
  const auto explained =
      llvm::find_if(left, [](const CallCure* it) { return !it->obstacle.empty(); });
  const std::string obstacle = explained == left.end() ? "" : (*explained)->obstacle;
  if (steps.empty()) return obstacle.empty() ? "" : "no patch: " + obstacle;
  std::string words =
      text("{0}; a second audit proves that for {1}", llvm::join(steps, ", "), pairs);
  if (left.empty()) return words;
  llvm::SetVector<llvm::StringRef> names;
  for (const CallCure* call : left) names.insert(call->name);
  return text("{0}. It leaves out {1}{2}", words, llvm::join(names, ", "),
              obstacle.empty() ? "" : ": " + obstacle);
}

void attach(const Module& module, const std::string& pairs, Finding& finding) {
  std::vector<std::string> names = finding.affected_names();
  std::vector<const CallCure*> own;
  for (const Occurrence& occurrence : finding.occurrences) {
    if (const auto* facts = std::get_if<CallFacts>(&occurrence.facts->family))
      names.push_back(facts->name);
  }
  // Tables with one handler are listed as one, under the first.
  const bool has_own_table =
      llvm::any_of(llvm::make_second_range(module.broken), [&](const auto& verdicts) {
        return llvm::any_of(
            verdicts, [&](const AuditedCall* it) { return it->facts.table == finding.subject; });
      });
  for (const auto& [path, verdicts] : module.broken) {
    for (const AuditedCall* verdict : verdicts) {
      const CallFacts& facts = verdict->facts;
      if ((has_own_table && facts.table != finding.subject) ||
          facts.location.file() != finding.location.file() ||
          !llvm::is_contained(names, facts.name))
        continue;
      for (const CallCure& call : module.cure.calls) {
        if (call.name == facts.name && call.driver == verdict->driver &&
            call.handler == verdict->handler && !llvm::is_contained(own, &call))
          own.push_back(&call);
      }
    }
  }
  const bool is_mended = llvm::any_of(own, [](const CallCure* it) { return !it->steps.empty(); });
  const std::string summary = summary_of(own, pairs);
  if (is_mended) llvm::append_range(finding.cure.edits, module.cure.edits);
  if (!summary.empty() && (is_mended || finding.cure.summary.empty()))
    finding.cure.summary = summary;
}

}  // namespace

Error add_cures(KernelBuild& build, const KernelAuditRequest& request,
                const std::vector<CompatChoice>& choices, KernelAudit& audited) {
  Expected<std::vector<AbiPair>> pairs = parse_pairs(build.configured_pairs());
  if (!pairs) return pairs.takeError();
  mend::Workshop shop{build,
                      request,
                      audited.report.audit->calls,
                      std::move(*pairs),
                      choices,
                      audit::locator_for(build, request),
                      audit::given_files(build, request)};
  shop.linker.emplace(build, shop.given, [&](const std::string& path) {
    return audit::compile(build, request, path);
  });
  std::vector<Module> modules = modules_with_faults(build, audited, shop);

  const auto mend = [&](std::size_t item) {
    shop.linker->trim();
    return mend::ModuleMender(shop, modules[item].files, modules[item].broken).mend();
  };
  const auto give_up = [&](std::size_t item, const std::string& reason) {
    for (const auto& [path, verdicts] : modules[item].broken) {
      for (const AuditedCall* call : verdicts) {
        modules[item].cure.calls.push_back({call->driver,
                                            call->facts.name,
                                            call->handler,
                                            {},
                                            "the search for one ended: " + reason});
      }
    }
  };
  if (Error error = audit::run_in_workers<ModuleCure>(
          modules.size(), request.read, mend,
          [&](std::size_t item, ModuleCure cure) { modules[item].cure = std::move(cure); },
          give_up))
    return error;

  std::vector<std::string> programs;
  programs.reserve(shop.pairs.size());
  for (const AbiPair& pair : shop.pairs) programs.push_back(pair.user->name);
  for (const Module& module : modules) {
    for (Finding& finding : audited.report.findings)
      attach(module, llvm::join(programs, " and "), finding);
  }
  return Error::success();
}

}  // namespace abiparity
