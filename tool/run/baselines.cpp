#include "run/baselines.hpp"

#include "policy/baseline.hpp"
#include "support/output_file.hpp"

namespace abiparity {

Error use_baseline(const BaselineSettings& settings, const Spec& spec,
                   const std::vector<Interface>& interfaces, Report& report) {
  Baseline baseline;
  if (!settings.write_path.empty()) {
    if (report.read_nothing) {
      llvm::errs() << "abiparity: nothing could be checked, so no baseline is written\n";
      return Error::success();
    }
    if (Error error = renew_baseline(settings.write_path, interfaces, report).moveInto(baseline))
      return error;
    const auto write = [&](llvm::raw_ostream& out) { write_baseline(baseline, out); };
    if (Error error = write_output(baseline.path, write, OutputKind::Baseline)) return error;
  } else {
    const bool spec_serves = settings.read_path.empty() && report.kind == ReportKind::Check;
    const std::string& path = spec_serves ? spec.baseline : settings.read_path;
    if (path.empty()) return Error::success();
    if (Error error = read_baseline(path, report.kind).moveInto(baseline)) return error;
  }
  apply_baseline(baseline, interfaces, report);
  return Error::success();
}

}  // namespace abiparity
