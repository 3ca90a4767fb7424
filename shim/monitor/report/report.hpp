// `pmu64 report`: says where a recording's samples fell, as a table, folded stacks or a flame
// graph.
#pragma once

#include "recording_input.hpp"
#include "report_table.hpp"

namespace pmu64::monitor {

struct ReportOptions {
  InputOptions input;
  std::string event;  ///< Empty: a table for each, or the stacks of the first.
  TableOptions table;
  bool folded = false;
  std::optional<std::string> flame_graph_path;
  std::optional<std::string> pprof_path;
  std::optional<std::string> firefox_path;
};

int run_report(const ReportOptions& options);

/// To the file at `path`, or for "-" to `out`. Throws pmu64::Exception.
void write_flame_graph(const CallTree& tree, const std::string& event, const std::string& path,
                       TextOutput& out, const CallTree* baseline = nullptr);

/// By index: whether each event is the one that --event names. Throws pmu64::Exception.
std::vector<bool> chosen_events(std::span<const RecordedEvent> events, const std::string& name);

}  // namespace pmu64::monitor
