// The order in which FlowSolver takes a function's blocks, so that it runs each of them seldom.

#pragma once

#include <clang/Analysis/CFG.h>

#include <vector>

namespace abiparity {

struct OrderedBlock {
  const clang::CFGBlock* block = nullptr;
  /// For each of its edges, the place of the block that it leads to; none if it cannot be taken.
  /// An edge closes a loop exactly if it leads to this place or an earlier one.
  std::vector<std::optional<std::size_t>> next;
};

/// The blocks that can be reached, the entry first. Each comes after all that lead to it, loops
/// aside, and else they are in source order, so that a loop settles before what follows it runs.
std::vector<OrderedBlock> order_blocks(const clang::CFG& graph, const clang::ASTContext& context);

}  // namespace abiparity
