#include "run/fix_run.hpp"

#include "fix/patch.hpp"
#include "report/summary.hpp"
#include "support/output_file.hpp"

namespace abiparity {
namespace {

void write_entries(const char* label, const std::vector<std::string>& entries,
                   llvm::raw_ostream& out) {
  for (const std::string& entry : entries) {
    out << text("  {0,-9}{1}\n", std::exchange(label, ""), printable(entry));
  }
}

}  // namespace

Expected<Mending> run_fix(const CheckRun& run, const FixSettings& settings) {
  if (settings.write && run.reads_installed_headers()) {
    return fail("--write changes no installed header; mend a copy");
  }
  auto mending = run.mend();
  if (!mending) return mending;
  if (!settings.write || settings.output != "-") {
    const auto diff = [&](llvm::raw_ostream& out) { write_unified_diff(mending->pending, out); };
    if (Error error = write_output(settings.output, diff)) return error;
    llvm::outs().flush();
  }
  if (Error error = settings.write ? write_files(mending->pending) : Error::success()) return error;
  return mending;
}

bool has_error_left(const CheckRun& run, const Mending& mending, bool is_written) {
  const auto is_error = [](const auto& item) { return item.level == Level::Error; };
  return is_written ? llvm::any_of(mending.left, is_error)
                    : llvm::any_of(run.report.findings, is_error);
}

void describe_mending(const Mending& mending, bool is_written, llvm::raw_ostream& out) {
  const auto headline = [&](const Location& at, const char* verb, const Subject& subject) {
    out << printable(text("{0}:{1}: {2} '{3}'", at.path(), at.line, verb, subject.name));
  };
  for (const Fix& fix : mending.fixes) {
    headline(fix.location, is_written ? "mended" : "can mend", fix.subject);
    out << "\n";
    write_entries("edit:", fix.steps, out);
    write_entries("changes:", fix.effects, out);
    write_entries("caution:", fix.cautions, out);
  }
  for (const Unmended& left : mending.left) {
    headline(left.location, "left", left.subject);
    out << ": " << printable(left.reason) << "\n";
  }
  if (mending.fixes.empty() && mending.left.empty()) {
    out << "nothing to mend\n";
    return;
  }
  out << text("{0} {1} of {2} in {3}{4}\n", is_written ? "mended" : "can mend",
              mending.fixes.size(),
              count_of(mending.fixes.size() + mending.left.size(), "root cause"),
              count_of(mending.pending.changed().size(), "file"),
              is_written || mending.fixes.empty() ? "" : "; --write applies the diff");
}

}  // namespace abiparity
