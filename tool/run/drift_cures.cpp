#include "run/drift_cures.hpp"

#include <set>

#include "fix/change_edits.hpp"
#include "fix/pending_edits.hpp"

namespace abiparity {
namespace {

constexpr std::size_t most_files = 8;

std::set<std::string> subjects_from(Level level, const Report& report) {
  std::set<std::string> subjects;
  for (const Finding& finding : report.findings) {
    if (finding.level >= level) subjects.insert(finding.subject);
  }
  return subjects;
}

/// The same edits, with their lines and columns.
Cure located(Cure cure) {
  PendingEdits pending(llvm::vfs::getRealFileSystem());
  pending.add(cure.edits);
  cure.edits = pending.edits();
  return cure;
}

}  // namespace

void attach_cures(DriftSettings settings, const Spec& spec, Report& report) {
  std::set<std::string> files;
  for (const Finding& finding : report.findings) {
    if (finding.level == Level::Error) files.insert(finding.location.path());
  }
  if (settings.input.system || settings.only_flags_differ() || files.size() > most_files) return;
  std::vector<std::pair<Finding*, std::vector<Cure>>> open;
  for (Finding& finding : report.findings) {
    if (finding.level == Level::Error) open.emplace_back(&finding, cures_to_try(finding));
  }
  const std::set<std::string> broken = subjects_from(Level::Error, report);
  for (std::size_t turn = 0;; ++turn) {
    std::erase_if(open, [&](const auto& it) {
      return turn >= it.second.size() || !it.first->cure.edits.empty();
    });
    if (open.empty()) return;
    settings.edit_new_version = [&](const FileSystemPtr& disk) {
      PendingEdits pending(disk);
      for (const auto& [finding, cures] : open) pending.add(cures[turn].edits);
      return pending.files();
    };
    const auto again = llvm::expectedToOptional(run_drift(settings, spec));
    if (!again || again->report.unchecked.size() > report.unchecked.size()) continue;
    if (!std::ranges::includes(broken, subjects_from(Level::Error, again->report))) continue;
    const std::set<std::string> in_doubt = subjects_from(Level::Warning, again->report);
    for (auto& [finding, cures] : open) {
      if (!in_doubt.contains(finding->subject)) finding->cure = located(cures[turn]);
    }
  }
}

}  // namespace abiparity
