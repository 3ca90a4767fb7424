// What is known of the integers and pointers at one point of a function. Every block has such a
// state, so states share all that they have in common: a copy costs nothing, and a change or a
// comparison costs only what differs.

#pragma once

#include <clang/AST/Expr.h>

#include <memory>

#include "program_audit/shared_members.hpp"

namespace abiparity {

struct Flow {
  static constexpr std::uint64_t unbounded = ~std::uint64_t{0};
  static constexpr std::uint64_t largest_32 = 0xffffffff;

  /// The largest value of its bits, taken as unsigned.
  std::uint64_t largest = unbounded;
  bool is_constant = false;

  /// The shared member whose value this is, for as long as it may need more than 32 bits.
  const SharedMember* member = nullptr;
  /// See ProgramFault::may_fit.
  bool may_fit = false;
  /// It is one caller's argument, so it says nothing of what the function returns to another.
  bool is_argument = false;
  /// The member of whose value this is the low half.
  const SharedMember* narrowed_from = nullptr;

  /// For a pointer or a container: that it points at 64-bit words, and the shared member that they
  /// are, if any.
  bool points_to_words = false;
  const SharedMember* points_to = nullptr;

  bool was_pointer = false;
  /// Each of these is where a value of less than 64 bits was made that is wrong once widened.
  const clang::Expr* signed_pointer = nullptr;
  const clang::BinaryOperator* short_shift = nullptr;
  const clang::Expr* short_complement = nullptr;

  bool operator==(const Flow&) const = default;
};

/// A variable, and the members through which an expression goes from it: `p->a.b`.
using Place = llvm::SmallVector<const clang::ValueDecl*, 3>;

/// The places that were assigned or tested so far.
class FlowState {
 public:
  /// Null if there is no such place.
  const Flow* find(const Place& place) const;
  void set(const Place& place, const Flow& flow);
  /// Drops the place, and all that are reached through it.
  void forget(const Place& place);

  /// Visits each place that only one of the two has, or that they know otherwise.
  void for_each_difference(const FlowState& other,
                           llvm::function_ref<void(const Place&)> visit) const;

  struct Node;

 private:
  std::shared_ptr<const Node> root_;
};

}  // namespace abiparity
