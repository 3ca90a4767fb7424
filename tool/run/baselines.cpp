#include "run/baselines.hpp"

#include "policy/baseline.hpp"
#include "report/words/words.hpp"
#include "support/output_file.hpp"

namespace abiparity {

Error use_baseline(const BaselineSettings& settings, const Spec& spec,
                   const std::vector<Interface>& interfaces, Report& report) {
  Baseline baseline;
  if (!settings.write_path.empty()) {
    if (Error error = refuse_output(settings.write_path)) return error;
    if (Error error = check_replaceable(settings.write_path)) return error;
    baseline = baseline_of(report);
    baseline.path = settings.write_path;
    const auto write = [&](llvm::raw_ostream& out) { write_baseline(baseline, out); };
    if (Error error = write_output(baseline.path, write)) return error;
  } else {
    const bool spec_serves = settings.read_path.empty() && report.kind == ReportKind::Check;
    const std::string& path = spec_serves ? spec.baseline : settings.read_path;
    if (path.empty()) return Error::success();
    if (Error error = read_baseline(path, report.kind).moveInto(baseline)) return error;
  }
  const auto message_of = [](const Finding& finding, const Occurrence& occurrence) {
    return words_for(finding, occurrence).message;
  };
  apply_baseline(baseline, interfaces, message_of, report);
  return Error::success();
}

}  // namespace abiparity
