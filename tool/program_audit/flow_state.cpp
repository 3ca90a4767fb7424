#include "program_audit/flow_state.hpp"

#include <llvm/ADT/Hashing.h>

namespace abiparity {

/// A node of a treap that is never changed. Its rank is the hash of its place, so two trees of much
/// the same places have much the same shape, and can be compared a whole branch at a time.
struct FlowState::Node {
  using Entry = std::pair<Place, Flow>;

  std::shared_ptr<const Entry> entry;
  std::size_t rank;
  std::shared_ptr<const Node> before;
  std::shared_ptr<const Node> after;

  const Place& place() const { return entry->first; }
};

namespace {

using Tree = std::shared_ptr<const FlowState::Node>;

Tree with_branches(const Tree& node, Tree before, Tree after) {
  if (before == node->before && after == node->after) return node;
  return std::make_shared<const FlowState::Node>(
      FlowState::Node{node->entry, node->rank, std::move(before), std::move(after)});
}

struct Cut {
  Tree before;
  /// One of the nodes that were cut out, if there was any.
  Tree inside;
  Tree after;
};

/// Cuts out the place, and `with_members` those that are reached through it.
Cut cut(const Tree& tree, const Place& place, bool with_members) {
  if (!tree) return {};
  const llvm::ArrayRef own = tree->place();
  if ((with_members ? own.take_front(place.size()) : own) == llvm::ArrayRef(place)) {
    if (!with_members) return {tree->before, tree, tree->after};
    return {cut(tree->before, place, true).before, tree, cut(tree->after, place, true).after};
  }
  if (tree->place() < place) {
    Cut parts = cut(tree->after, place, with_members);
    parts.before = with_branches(tree, tree->before, std::move(parts.before));
    return parts;
  }
  Cut parts = cut(tree->before, place, with_members);
  parts.after = with_branches(tree, std::move(parts.after), tree->after);
  return parts;
}

/// Every place of `first` sorts before those of `second`.
Tree concatenate(const Tree& first, const Tree& second) {
  if (!first || !second) return first ? first : second;
  return first->rank > second->rank
             ? with_branches(first, first->before, concatenate(first->after, second))
             : with_branches(second, concatenate(first, second->before), second->after);
}

Tree insert(const Tree& tree, FlowState::Node node) {
  if (!tree || node.rank >= tree->rank) {
    Cut parts = cut(tree, node.place(), /*with_members=*/false);
    node.before = std::move(parts.before);
    node.after = std::move(parts.after);
    return std::make_shared<const FlowState::Node>(std::move(node));
  }
  if (node.place() < tree->place())
    return with_branches(tree, insert(tree->before, std::move(node)), tree->after);
  return with_branches(tree, tree->before, insert(tree->after, std::move(node)));
}

void visit_differences(const Tree& one, const Tree& other,
                       llvm::function_ref<void(const Place&)> visit) {
  if (one == other) return;
  if (!one || (other && other->rank > one->rank)) return visit_differences(other, one, visit);
  const Cut parts = cut(other, one->place(), /*with_members=*/false);
  if (!parts.inside || parts.inside->entry->second != one->entry->second) visit(one->place());
  visit_differences(one->before, parts.before, visit);
  visit_differences(one->after, parts.after, visit);
}

}  // namespace

const Flow* FlowState::find(const Place& place) const {
  const Node* node = root_.get();
  while (node && node->place() != place) {
    node = (place < node->place() ? node->before : node->after).get();
  }
  return node ? &node->entry->second : nullptr;
}

void FlowState::set(const Place& place, const Flow& flow) {
  if (const Flow* known = find(place); known && *known == flow) return;
  root_ = insert(root_, {std::make_shared<const Node::Entry>(place, flow),
                         llvm::hash_combine_range(place.begin(), place.end())});
}

void FlowState::forget(const Place& place) {
  const Cut parts = cut(root_, place, /*with_members=*/true);
  if (parts.inside) root_ = concatenate(parts.before, parts.after);
}

void FlowState::for_each_difference(const FlowState& other,
                                    llvm::function_ref<void(const Place&)> visit) const {
  visit_differences(root_, other.root_, visit);
}

}  // namespace abiparity
