// The rule one-sided-member.

#include "check/record_comparison.hpp"

namespace abiparity {

void check_member_presence(RecordComparison& record, const FieldPair& field) {
  const Field& present = field.either();
  // An aggregate's members speak for it, and an empty one holds nothing to misread.
  if (!present.is_leaf()) return;
  if (present.member->bit_size == 0 && !present.member->type.is_flexible()) return;
  if (present.is_padding && !record.moves_what_follows(field)) return;

  record.report(RuleId::OneSidedMember, Level::Error, &field,
                fact::OneSided{field.left != nullptr});
  record.misshapen.insert(present.member);
  record.has_shifting_error |= record.moves_what_follows(field);
}

}  // namespace abiparity
