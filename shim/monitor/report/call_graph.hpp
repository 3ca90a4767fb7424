// Prints the callers or the callees of a table's row, as a tree under it.
#pragma once

#include "call_tree.hpp"
#include "text_output.hpp"

namespace pmu64::monitor {

/// A call tree's nodes, in the order of CallTree::walk(), which puts a node's descendants after it.
struct FlatNode {
  const FrameName* name;
  CallTree::Weight self;
  std::uint64_t total;
  std::size_t parent;  ///< Its own index for a command.
  std::size_t end;     ///< After its last descendant.
};

std::vector<FlatNode> flattened(const CallTree& tree);

/// Some nodes, each with the part of the event's period that is meant.
using NodeWeights = std::vector<std::pair<std::size_t, std::uint64_t>>;

struct CallGraphOptions {
  enum class Direction : std::uint8_t { none, callers, callees };
  Direction direction = Direction::none;
  double least_percent = 0.5;
};

void print_call_graph(const std::vector<FlatNode>& nodes, const NodeWeights& row,
                      std::uint64_t total_period, const CallGraphOptions& options, TextOutput& out);

/// "main", or "lookup (inlined)".
std::string symbol_text(const FrameName& name);
/// "file.c:12".
std::string source_text(const FrameName& name);

}  // namespace pmu64::monitor
