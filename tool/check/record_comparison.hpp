// One record on the two sides of a pair, as the rules about members see it. Each rule is a
// function in a file of its own; compare_records() runs them in order.

#pragma once

#include <llvm/ADT/SmallPtrSet.h>

#include "check/pair_check.hpp"
#include "compare/member_match.hpp"
#include "model/facts/layout.hpp"

namespace abiparity {

/// In a FieldPair, left is the user's side.
struct RecordComparison {
  PairCheck& check;
  const RecordPtr& user;
  const RecordPtr& kernel;
  const MemberMatch fields;
  Causes causes;
  /// Kernel-side members whose own size or type is at fault, which explains their alignment too.
  llvm::SmallPtrSet<const Member*, 8> misshapen;
  /// Kernel-side members whose offset another finding accounts for.
  llvm::SmallPtrSet<const Member*, 4> placed;
  /// An error so far could move members or change the record's size.
  bool has_shifting_error = false;

  /// About the whole record if `field` is null.
  Finding& report(RuleId rule, Level level, const FieldPair* field, LayoutFacts facts);
  /// Lists this record under a finding about a type that it holds.
  void inherit(Finding& cause);

  /// Whether the record repeats a 32-bit layout for the kernel, and `on_user` is the lesser
  /// alignment.
  bool is_twin_with(std::uint64_t on_user, std::uint64_t on_kernel) const;
  bool is_misshapen(const Member& on_kernel) const;
  /// Whether the next member that holds data, or else the record's end, lies at two offsets.
  bool moves_what_follows(const FieldPair& field) const;
};

Causes compare_records(PairCheck& check, const RecordPtr& user, const RecordPtr& kernel);

// The rules, in the order in which they run.
void check_member_shape(RecordComparison& record, const FieldPair& field);
void check_member_presence(RecordComparison& record, const FieldPair& field);
void check_member_placement(RecordComparison& record, const FieldPair& field);
void check_tail_padding(RecordComparison& record);
void check_unexplained_moves(RecordComparison& record);
void check_doubtful_padding(RecordComparison& record, const FieldPair& field);

/// For integers and pointers of two widths. Each says whether the case was its own.
bool check_word_order(RecordComparison& record, const FieldPair& field);
bool check_padded_pointer(RecordComparison& record, const FieldPair& field);

void check_implicit_padding(PairCheck& check, const RecordPtr& user, const RecordPtr& kernel);

}  // namespace abiparity
