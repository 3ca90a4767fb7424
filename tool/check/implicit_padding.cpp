// The rule implicit-padding, which --strict turns on.

#include "check/record_comparison.hpp"

namespace abiparity {
namespace {

std::vector<BitRange> unwritten_holes(const Record& record) {
  std::vector<BitRange> unwritten;
  for (BitRange hole : holes(record)) {
    for (const BitRange& written : record.unnamed_bits) {
      if (written.end <= hole.begin || written.begin >= hole.end) continue;
      if (written.begin > hole.begin) unwritten.push_back({hole.begin, written.begin});
      hole.begin = written.end;
    }
    if (hole.begin < hole.end) unwritten.push_back(hole);
  }
  return unwritten;
}

}  // namespace

void check_implicit_padding(PairCheck& check, const RecordPtr& user, const RecordPtr& kernel) {
  for (const auto& [record, on_user] : {std::pair(kernel, false), {user, true}}) {
    // An empty C++ class has one byte, and nothing to share.
    if (record->members.empty()) continue;
    const std::vector<Field> fields = flatten(*record);
    for (const BitRange& hole : unwritten_holes(*record)) {
      const Field* before = &fields.front();
      for (const Field& field : fields) {
        const std::uint64_t end = field.member->bit_end();
        if (field.is_leaf() && end <= hole.begin &&
            (!before->is_leaf() || end >= before->member->bit_end())) {
          before = &field;
        }
      }
      Finding& finding =
          check.report(RuleId::ImplicitPadding, Level::Error, record->name, record->location,
                       facts_of(fact::ImplicitPadding{on_user, hole.end - hole.begin}));
      finding.member = before->path;
      finding.location = before->member->location;
      finding.only_occurrence().records = {user, kernel};
    }
  }
}

}  // namespace abiparity
