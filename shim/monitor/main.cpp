// The command line. A subcommand's callback sets the exit status or throws.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cerrno>
#include <cstdio>
#include <memory>

#include "info_command.hpp"
#include "pmu64/kernel.hpp"
#include "record_command.hpp"
#include "script_command.hpp"
#include "stat_command.hpp"
#include "trace_command.hpp"

namespace pmu64::monitor {
namespace {

constexpr int failure_status = 1;
constexpr int usage_status = 2;

int run(int argc, char** argv) {
  CLI::App app("Counts and samples perf events, from 32-bit and 64-bit programs alike.", "pmu64");
  app.set_version_flag("--version", std::string("pmu64 ") + version());
  app.require_subcommand(1);

  int status = 0;
  add_info_command(app, status);
  add_stat_command(app, status);
  add_record_command(app, status);
  add_script_command(app, status);
  add_trace_command(app, status);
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
