#include "run/audit_run.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include <set>

#include "fix/patch.hpp"
#include "policy/policy.hpp"
#include "probe/probes.hpp"
#include "report/summary.hpp"
#include "support/output_file.hpp"

namespace abiparity {
namespace {

Error write_cures(const Report& report, const std::string& path) {
  PendingEdits pending(llvm::vfs::getRealFileSystem());
  for (const Finding& finding : report.findings) pending.add(finding.cure.edits);
  return write_output(path, [&](llvm::raw_ostream& out) { write_unified_diff(pending, out); });
}

Error save_probes(const Report& report, const std::string& folder) {
  const Probes probes = write_probes(report.audit->calls);
  for (const Probe& probe : probes.all) {
    const auto write = [&](llvm::raw_ostream& out) { out << probe.source; };
    if (Error error = write_output(folder + "/" + probe.file_name, write, OutputKind::Code))
      return error;
  }
  if (!probes.left_out.empty()) {
    llvm::errs() << printable(
                        text("note: no probe can make {0}", llvm::join(probes.left_out, ", ")))
                 << "\n";
  }
  return Error::success();
}

}  // namespace

Expected<Report> run_audit(const AuditSettings& settings, const Spec& spec) {
  const bool is_program = settings.kernel.empty() && !settings.is_checker;
  if (!settings.probes_path.empty()) {
    if (const std::error_code error =
            llvm::sys::fs::create_directories(settings.probes_path, true, llvm::sys::fs::all_all);
        error || !llvm::sys::fs::is_directory(settings.probes_path))
      return fail("cannot make the folder '{0}': {1}", settings.probes_path,
                  error ? error.message() : "it is a file");
  }
  Expected<Report> report =
      is_program ? run_program_audit(settings, spec) : run_kernel_audit(settings, spec);
  if (!report) return report;
  std::set<std::string_view> unread;
  for (const Unchecked& entry : report->unchecked) {
    if (!entry.is_partial) unread.insert(entry.file);
  }
  report->read_nothing =
      report->findings.empty() && !unread.empty() && unread.size() >= report->audit->source_count;
  apply_policy(spec, {}, {}, *report);
  if (Error error = use_baseline(settings.baseline, spec, {}, *report)) return error;
  if (!settings.probes_path.empty()) {
    if (Error error = save_probes(*report, settings.probes_path)) return error;
  }
  if (!settings.patch_path.empty()) {
    if (Error error = write_cures(*report, settings.patch_path)) return error;
  }
  return report;
}

}  // namespace abiparity
