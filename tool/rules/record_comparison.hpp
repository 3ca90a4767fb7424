#pragma once

#include <llvm/ADT/SmallPtrSet.h>

#include "compare/field_pairs.hpp"
#include "rules/pair_check.hpp"

namespace abiparity {

/// One record on the two ABIs of a pair. In a FieldPair, left is the user's side.
struct RecordComparison {
  PairCheck& check;
  const RecordPtr& user;
  const RecordPtr& kernel;
  std::vector<FieldPair> fields;
  Causes causes;
  /// Kernel-side members whose own size or type is at fault, which explains their alignment too.
  llvm::SmallPtrSet<const Member*, 8> misshapen;
  /// Kernel-side members whose offset another finding accounts for.
  llvm::SmallPtrSet<const Member*, 4> placed;
  /// An error so far could move members or change the record's size.
  bool has_shifting_error = false;

  /// About the whole record if `field` is null.
  Finding& report(std::string rule, Level level, const FieldPair* field, std::string message);
  /// Lists this record under a finding about a type that it holds.
  void inherit(Finding& cause);

  /// "'count' in 'struct x'".
  std::string quote(const FieldPair& field) const;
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

/// For integers and pointers of two widths. Each says whether the case was its own.
bool check_word_order(RecordComparison& record, const FieldPair& field);
bool check_padded_pointer(RecordComparison& record, const FieldPair& field);

void check_implicit_padding(PairCheck& check, const RecordPtr& user, const RecordPtr& kernel);

/// The member that gives an aggregate without a name its alignment; any other member itself.
const Member* most_aligned(const Member* member);

/// The fixed-width type to put in a member's place.
std::string fixed_width_for(const Type& type);

}  // namespace abiparity
