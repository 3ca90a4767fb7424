// The command line. A subcommand's callback sets the exit status or throws.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <numeric>

#include "diff_command.hpp"
#include "info_command.hpp"
#include "list_command.hpp"
#include "pmu64/kernel.hpp"
#include "record_command.hpp"
#include "report_command.hpp"
#include "run_command.hpp"
#include "script_command.hpp"
#include "stat_command.hpp"
#include "top_command.hpp"
#include "trace_command.hpp"

namespace pmu64::monitor {
namespace {

constexpr int failure_status = 1;
constexpr int usage_status = 2;

// How many letters must be added, dropped or changed to make one word the other.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 0; at < to.size(); ++at) {
      const std::size_t changed =
          diagonal + (std::tolower(static_cast<unsigned char>(letter)) == to[at] ? 0 : 1);
      diagonal = std::exchange(row[at + 1], std::min({changed, row[at] + 1, row[at + 1] + 1}));
    }
  }
  return row.back();
}

void require_known_command(const CLI::App& app, const std::string& word) {
  const auto commands = app.get_subcommands([](const CLI::App*) { return true; });
  // Swapped letters are two edits, so of equally near commands one with the same letters is meant.
  const std::string nearest =
      std::ranges::min(commands, {}, [&](const CLI::App* command) {
        return std::pair(edit_distance(word, command->get_name()),
                         !std::ranges::is_permutation(word, command->get_name()));
      })->get_name();
  if (word == nearest) return;
  Error{Errc::invalid_argument, "there is no command '" + printable(word) + "'",
        "the nearest is '" + nearest + "', and 'pmu64 --help' lists them all"}
      .raise();
}

// Only the one that is named, if any is: setting them all up takes longer than a small report.
void add_commands(CLI::App& app, std::string_view named, int& status) {
  using Command = std::pair<std::string_view, void (*)(CLI::App&, int&)>;
  static constexpr Command commands[] = {
      {"info", add_info_command},
      {"list", add_list_command},
      {"stat", add_stat_command},
      {"record", add_record_command},
      {"script", add_script_command},
      {"report", add_report_command},
      {"diff", add_diff_command},
      {"top", add_top_command},
      {"run", [](CLI::App& parent, int& /*status*/) { add_run_command(parent); }},
      {"trace", add_trace_command}};
  const bool is_known = std::ranges::count(commands, named, &Command::first) > 0;
  for (const auto& [name, add] : commands) {
    if (!is_known || name == named) add(app, status);
  }
}

int run(int argc, char** argv) {
  CLI::App app("Counts and samples perf events, from 32-bit and 64-bit programs alike.", "pmu64");
  app.set_version_flag("--version", std::string("pmu64 ") + version());
  app.require_subcommand(1);

  int status = 0;
  add_commands(app, argc > 1 ? argv[1] : "", status);
  std::vector<std::string> arguments = arguments_for_cli11(argc, argv);
  // perf's `help COMMAND` is `COMMAND --help`.
  if (!arguments.empty() && arguments.back() == "help") {
    arguments.pop_back();
    arguments.insert(arguments.begin(), "--help");
  }
  if (!arguments.empty() && !arguments.back().starts_with('-'))
    require_known_command(app, arguments.back());
  try {
    app.parse(std::move(arguments));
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
