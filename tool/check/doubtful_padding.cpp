// The rule doubtful-padding: the other rules let a member pass as padding, and only its name says
// that it is.

#include "check/record_comparison.hpp"

namespace abiparity {

void check_doubtful_padding(RecordComparison& record, const FieldPair& field) {
  const MatchedField& either = field.either();
  if (either.member->purpose != Purpose::DoubtfulPadding || record.is_misshapen(*either.member))
    return;
  const Differences& differs = field.differs();
  // A move has its cause elsewhere, and that is reported.
  const bool is_moved = differs.offset && !record.has_shifting_error;
  const bool is_reordered = differs.element_size && record.check.kernel.big_endian;
  if (!field.both() || differs.size || differs.kind || is_moved || is_reordered) {
    record.report(RuleId::DoubtfulPadding, Level::Warning, &field, fact::DoubtfulPadding{});
  }
}

}  // namespace abiparity
