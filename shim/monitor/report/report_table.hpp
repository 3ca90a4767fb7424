// Prints a call tree as the table of `perf report --stdio`: for each symbol, object or command, the
// share of the event that fell in it (self), and in it or anything that it called (children).
#pragma once

#include <string>

#include "call_graph.hpp"

namespace pmu64::monitor {

enum class SortKey : std::uint8_t { command, object, symbol, source, pid, tid, cpu };

struct TableOptions {
  std::vector<SortKey> columns{SortKey::command, SortKey::object, SortKey::symbol};
  bool children = true;
  bool sample_counts = false;
  bool quiet = false;
  double least_percent = 0;
  CallGraphOptions graph;

  FrameKeys keys() const;
};

/// The tree must have the options' keys().
void print_table(const CallTree& tree, const std::string& event, const TableOptions& options,
                 TextOutput& out);

}  // namespace pmu64::monitor
