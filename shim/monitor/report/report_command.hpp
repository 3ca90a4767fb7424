// The command line of `pmu64 report`, for main.cpp.
#pragma once

#include "options.hpp"
#include "report.hpp"

namespace pmu64::monitor {

inline std::vector<SortKey> sort_keys(const std::vector<std::string>& words) {
  std::vector<SortKey> keys;
  for (const std::string& word : words) {
    const bool is_symbol = word == "sym" || word == "symbol";
    if (!is_symbol && word != "comm" && word != "dso")
      throw CLI::ValidationError("--sort", "'" + word + "' is not comm, dso or symbol");
    keys.push_back(is_symbol       ? SortKey::symbol
                   : word == "dso" ? SortKey::object
                                   : SortKey::command);
  }
  return keys;
}

inline void add_report_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<ReportOptions>();
  TableOptions& table = options->table;
  CLI::App& report =
      *app.add_subcommand("report", "Show where the samples of a perf.data file fell");
  add_input_options(report, options->input);
  auto* stdio = report.add_flag("--stdio")->description("Print a table (the default)");
  auto* folded =
      report.add_flag("--folded", options->folded, "Print each stack and its number of samples")
          ->excludes(stdio);
  report
      .add_option("--flamegraph", options->flame_graph_path,
                  "Draw a flame graph: a page, or a picture if FILE ends in .svg")
      ->type_name("FILE")
      ->excludes(stdio, folded);
  report.add_option("-e,--event", options->event, "Only this event")->type_name("EVENT");
  report
      .add_option_function<std::vector<std::string>>(
          "-s,--sort",
          [&table](const std::vector<std::string>& words) { table.columns = sort_keys(words); },
          "The table's columns, of comm, dso and symbol (default: all)")
      ->type_name("KEYS")
      ->delimiter(',')
      ->allow_extra_args(false);
  report.add_flag("--children")->description("Add to each row what it called (the default)");
  report.add_flag_callback(
      "--no-children", [&table] { table.children = false; },
      "Show only the samples in each row itself");
  report.add_flag("-n,--show-nr-samples", table.sample_counts,
                  "Add a column with the number of samples");
  report.add_option("--percent-limit", table.least_percent, "Leave out the rows below this share")
      ->type_name("PERCENT")
      ->check(CLI::Range(0.0, 100.0).description(""));
  report.add_option("-g,--call-graph", "Only 'none', as the table has no call graphs")
      ->type_name("none")
      ->check(CLI::IsMember({"none"}).description(""));
  report.add_flag("-q,--quiet", table.quiet, "Print the table without its headings");
  report.callback([options, &status] { status = run_report(*options); });
}

}  // namespace pmu64::monitor
