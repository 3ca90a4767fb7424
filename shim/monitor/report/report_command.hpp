// The command line of `pmu64 report`, for main.cpp.
#pragma once

#include "filter_options.hpp"
#include "report.hpp"

namespace pmu64::monitor {

inline std::vector<SortKey> sort_keys(const std::vector<std::string>& words) {
  const std::map<std::string, SortKey> known{
      {"comm", SortKey::command},   {"dso", SortKey::object}, {"sym", SortKey::symbol},
      {"symbol", SortKey::symbol},  {"pid", SortKey::pid},    {"tid", SortKey::tid},
      {"srcline", SortKey::source}, {"cpu", SortKey::cpu}};
  std::vector<SortKey> keys;
  for (const std::string& word : words) {
    if (!known.contains(word))
      throw CLI::ValidationError(
          "--sort", "'" + word + "' is not comm, dso, symbol, srcline, pid, tid or cpu");
    keys.push_back(known.at(word));
  }
  return keys;
}

// perf names the order by where a tree starts: from "caller" it leads to the callees.
inline void choose_graph(const std::string& text, TableOptions& table) {
  using Direction = CallGraphOptions::Direction;
  table.graph.direction = table.children ? Direction::callees : Direction::callers;
  for (const std::string& word : names_in({text})) {
    double& least = table.graph.least_percent;
    if (word == "none") return static_cast<void>(table.graph.direction = Direction::none);
    if (word == "caller" || word == "callee") {
      table.graph.direction = word == "caller" ? Direction::callees : Direction::callers;
    } else if (word != "graph" && word != "function" &&
               (!CLI::detail::lexical_cast(word, least) || least < 0)) {
      throw CLI::ValidationError(
          "--call-graph", "'" + word + "' is not none, graph, caller, callee or a percentage");
    }
  }
}

inline void add_graph_options(CLI::App& report, ReportOptions& options) {
  using Direction = CallGraphOptions::Direction;
  auto* graph = report
                    .add_option_function<std::string>(
                        "-g,--call-graph",
                        [&options](const std::string& text) { choose_graph(text, options.table); },
                        "Under each row its callers (callee) or callees (caller), from 0.5 percent "
                        "or a given share")
                    ->type_name("ORDER[,PERCENT]")
                    ->expected(0, 1)
                    ->default_str("graph");
  const auto add_for_one = [&](const char* name, Direction direction, const char* help) {
    const auto choose = [&options, direction](const std::string& function) {
      options.input.filter.symbols = {function.substr(0, function.find('\0'))};
      options.table.graph.direction = direction;
    };
    return report.add_option_function<std::string>(name, choose, help)
        ->type_name("FUNCTION")
        ->excludes(graph)
        ->excludes("--symbols");
  };
  add_for_one("--callers", Direction::callers, "Show who calls this function")
      ->excludes(add_for_one("--callees", Direction::callees, "Show what this function calls"));
}

inline void add_report_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<ReportOptions>();
  TableOptions& table = options->table;
  CLI::App& report =
      *app.add_subcommand("report", "Show where the samples of a perf.data file fell");
  add_input_options(report, options->input);
  add_filter_options(report, options->input);
  auto* stdio = report.add_flag("--stdio")->description("Print a table (the default)");
  auto* folded = report.add_flag("--folded", options->folded, "Print each stack and its weight")
                     ->excludes(stdio);
  auto* flame_graph =
      report
          .add_option("--flamegraph", options->flame_graph_path,
                      "Draw a flame graph: a page, or a picture if FILE ends in .svg")
          ->type_name("FILE")
          ->excludes(stdio, folded);
  auto* pprof = report.add_option("--pprof", options->pprof_path, "Write a profile for pprof")
                    ->type_name("FILE")
                    ->excludes(stdio, folded, flame_graph);
  report.add_option("--firefox", options->firefox_path, "Write a profile for the Firefox Profiler")
      ->type_name("FILE")
      ->excludes(stdio, folded, flame_graph, pprof);
  report.add_option("-e,--event", options->event, "Only this event")->type_name("EVENT");
  report
      .add_option_function<std::vector<std::string>>(
          "-s,--sort",
          [&table](const std::vector<std::string>& words) { table.columns = sort_keys(words); },
          "The table's columns, of comm, dso, symbol (the default three), srcline, pid, tid and "
          "cpu")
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
  add_graph_options(report, *options);
  report.add_flag("-q,--quiet", table.quiet, "Print the table without its headings");
  report.callback([options, &status] { status = run_report(*options); });
}

}  // namespace pmu64::monitor
