// The command line. A subcommand's callback sets the exit status or throws.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cerrno>
#include <cstdio>
#include <memory>

#include "info.hpp"
#include "pmu64/kernel.hpp"
#include "profile/commands.hpp"
#include "stat.hpp"
#include "workload_options.hpp"

namespace pmu64::monitor {
namespace {

constexpr int failure_status = 1;
constexpr int usage_status = 2;

void add_info_command(CLI::App& app, int& status) {
  app.add_subcommand("info", "Show what this kernel and this machine can count")->callback([&] {
    status = run_info();
  });
}

void add_stat_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<StatOptions>();
  CLI::App& stat = *app.add_subcommand("stat", "Count events");
  stat.add_option("-e,--event", options->events, "Events, by perf's names")
      ->type_name("EVENTS")
      ->allow_extra_args(false);
  stat.add_option("-x,--field-separator", options->separator, "Print value,unit,event,... columns")
      ->type_name("SEP");
  stat.add_option("-o,--output", options->output, "Print to this file instead of stderr")
      ->type_name("FILE");
  stat.add_option("-I,--interval-print", options->interval_ms, "Print every MS milliseconds")
      ->type_name("MS")
      ->check(CLI::Range(1, 86'400'000).description(""));
  add_workload_options(stat, options->workload);
  stat.callback([options, &status] { status = run_stat(*options); });
}

int run(int argc, char** argv) {
  CLI::App app("Counts and samples perf events, from 32-bit and 64-bit programs alike.", "pmu64");
  app.set_version_flag("--version", std::string("pmu64 ") + version());
  app.require_subcommand(1);

  int status = 0;
  add_info_command(app, status);
  add_stat_command(app, status);
  add_profile_commands(app, status);
  try {
    app.parse(arguments_for_cli11(argc, argv));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : usage_status;
  }
  return status;
}

int report(const std::exception& error, int status) {
  std::fprintf(stderr, "pmu64: %s\n", error.what());
  return status;
}

}  // namespace
}  // namespace pmu64::monitor

int main(int argc, char** argv) {
  using namespace pmu64::monitor;
  using pmu64::Errc;
  try {
    return run(argc, argv);
  } catch (const CommandNotRun& error) {
    return report(error, error.error().system_error == ENOENT ? 127 : 126);
  } catch (const pmu64::Exception& error) {
    const Errc code = error.error().code;
    const bool usage = code == Errc::invalid_argument || code == Errc::unknown_event;
    return report(error, usage ? usage_status : failure_status);
  } catch (const std::exception& error) {
    return report(error, failure_status);
  }
}
