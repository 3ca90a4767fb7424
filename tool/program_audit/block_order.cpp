#include "program_audit/block_order.hpp"

#include <clang/AST/Expr.h>

#include <queue>

namespace abiparity {
namespace {

using namespace clang;

const CFGBlock* target_of(const CFGBlock& block, const CFGBlock::AdjacentBlock& edge,
                          const ASTContext& context) {
  if (edge.getReachableBlock()) return edge.getReachableBlock();
  // An enum can hold other values than its enumerators, so such a default is not dead code.
  const auto* choice = dyn_cast_or_null<SwitchStmt>(block.getTerminatorStmt());
  const bool is_open = choice && !choice->getCond()->isEvaluatable(context);
  return is_open ? edge.getPossiblyUnreachableBlock() : nullptr;
}

struct Vertex {
  enum class Search : std::uint8_t { NotMet, OnPath, Left };
  const CFGBlock* block = nullptr;
  Search search = Search::NotMet;
  /// The ids of the blocks that it leads to without closing a loop.
  std::vector<unsigned> ahead;
  /// How many such edges lead here from blocks that have no place yet.
  unsigned awaited = 0;
  std::size_t place = 0;
};

/// By block id. In a depth-first search, an edge to a block on the present path closes a loop.
std::vector<Vertex> without_loops(const CFG& graph, const ASTContext& context) {
  std::vector<Vertex> vertices(graph.getNumBlockIDs());
  std::vector<std::pair<Vertex*, unsigned>> path;
  const auto enter = [&](const CFGBlock& block) {
    Vertex& vertex = vertices[block.getBlockID()];
    vertex.block = &block;
    vertex.search = Vertex::Search::OnPath;
    path.emplace_back(&vertex, 0);
  };
  for (enter(graph.getEntry()); !path.empty();) {
    auto& [vertex, edges_taken] = path.back();
    const CFGBlock& block = *vertex->block;
    if (edges_taken == block.succ_size()) {
      vertex->search = Vertex::Search::Left;
      path.pop_back();
    } else if (const CFGBlock* next =
                   target_of(block, block.succ_begin()[edges_taken++], context)) {
      Vertex& target = vertices[next->getBlockID()];
      if (target.search == Vertex::Search::OnPath) continue;
      vertex->ahead.push_back(next->getBlockID());
      ++target.awaited;
      if (target.search == Vertex::Search::NotMet) enter(*next);
    }
  }
  return vertices;
}

}  // namespace

std::vector<OrderedBlock> order_blocks(const CFG& graph, const ASTContext& context) {
  std::vector<Vertex> vertices = without_loops(graph, context);
  std::vector<OrderedBlock> order;
  // Clang numbers the blocks from the end of the function.
  std::priority_queue<unsigned> ready;
  for (ready.push(graph.getEntry().getBlockID()); !ready.empty();) {
    Vertex& vertex = vertices[ready.top()];
    ready.pop();
    vertex.place = order.size();
    order.push_back({vertex.block});
    for (const unsigned next : vertex.ahead) {
      if (--vertices[next].awaited == 0) ready.push(next);
    }
  }
  for (auto& [block, places] : order) {
    for (const CFGBlock::AdjacentBlock& edge : block->succs()) {
      const CFGBlock* next = target_of(*block, edge, context);
      places.push_back(next ? std::optional(vertices[next->getBlockID()].place) : std::nullopt);
    }
  }
  return order;
}

}  // namespace abiparity
