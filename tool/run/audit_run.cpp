#include "run/audit_run.hpp"

#include <set>

#include "fix/patch.hpp"
#include "policy/policy.hpp"
#include "support/output_file.hpp"

namespace abiparity {
namespace {

Error write_cures(const Report& report, const std::string& path) {
  PendingEdits pending(llvm::vfs::getRealFileSystem());
  for (const Finding& finding : report.findings) pending.add(finding.cure.edits);
  return write_output(path, [&](llvm::raw_ostream& out) { write_unified_diff(pending, out); });
}

}  // namespace

Expected<Report> run_audit(const AuditSettings& settings, const Spec& spec) {
  const bool is_program = settings.kernel.empty() && !settings.is_checker;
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
  if (!settings.patch_path.empty()) {
    if (Error error = write_cures(*report, settings.patch_path)) return error;
  }
  return report;
}

}  // namespace abiparity
