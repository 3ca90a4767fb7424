#include "cli/policy_options.hpp"

#include "cli/output_options.hpp"
#include "policy/baseline.hpp"

namespace abiparity {
namespace {

/// An unset variable in a CI script must not pass for an option that was left out.
CLI::Option* add_file_option(CLI::App& command, const char* name, std::string& path,
                             const char* help) {
  return command.add_option(name, path, help)
      ->type_name("FILE")
      ->check(
          [](const std::string& value) { return value.empty() ? "the file's name is empty" : ""; });
}

}  // namespace

void SpecOptions::add_to(CLI::App& command) {
  CLI::Option* named = add_file_option(command, "--spec", path,
                                       "The spec to follow (default: the nearest .abiparity.yaml)");
  command.add_flag("--no-spec", none, "Look for no .abiparity.yaml")->excludes(named);
}

Expected<Spec> SpecOptions::load() const {
  const std::string chosen = path.empty() && !none ? find_spec() : path;
  if (chosen.empty()) return Spec{};
  return read_spec(chosen);
}

Expected<Request> request_with_spec(const InputOptions& input, const CompilerFlags& flags,
                                    const Spec& spec) {
  InputOptions completed = input;
  if (completed.paths.empty()) {
    completed.paths = spec.headers;
    completed.system |= spec.system;
  }
  if (completed.paths.empty()) {
    if (spec.path.empty()) return fail("name a header, a folder of headers or a --spec");
    return fail("{0} has no 'headers'; list them there or on the command line", spec.path);
  }
  auto request = completed.request(flags);
  if (request) add_spec_settings(spec, *request);
  return request;
}

void add_spec_settings(const Spec& spec, Request& request) {
  request.flags.insert(request.flags.begin(), spec.flags.begin(), spec.flags.end());
  request.skip.insert(request.skip.end(), spec.skip.begin(), spec.skip.end());
  if (request.compile_commands.empty()) request.compile_commands = spec.compile_commands;
}

Coverage coverage_of(const InputOptions& input, const std::vector<std::string>& chosen_scopes) {
  return {.all_headers = input.paths.empty() && input.skip.empty(),
          .all_scopes = chosen_scopes.empty()};
}

void BaselineOptions::add_to(CLI::App& command) {
  add_file_option(command, "--baseline", read_path, "Accept the findings that this file lists");
  add_file_option(command, "--write-baseline", write_path,
                  "List every present finding in this file, and accept them");
}

Error BaselineOptions::apply(const Spec& spec, const std::vector<Interface>& interfaces,
                             Report& report) const {
  if (!write_path.empty()) {
    if (Error error = check_replaceable(write_path)) return error;
    Baseline baseline = baseline_of(report);
    baseline.path = write_path;
    const auto write = [&](llvm::raw_ostream& out) { write_baseline(baseline, out); };
    if (Error error = write_output(write_path, write)) return error;
    apply_baseline(baseline, interfaces, report);
    return Error::success();
  }

  const bool spec_serves = read_path.empty() && report.kind == ReportKind::Check;
  const std::string& path = spec_serves ? spec.baseline : read_path;
  if (path.empty()) return Error::success();
  auto baseline = read_baseline(path, report.kind);
  if (!baseline) return baseline.takeError();
  apply_baseline(*baseline, interfaces, report);
  return Error::success();
}

}  // namespace abiparity
