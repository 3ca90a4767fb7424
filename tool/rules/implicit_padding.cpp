#include "rules/record_comparison.hpp"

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
  for (const auto& [record, abi] : {std::pair(kernel, &check.kernel), {user, &check.user}}) {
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
      const std::uint64_t bits = hole.end - hole.begin;
      const std::uint64_t count = bits % 8 == 0 ? bits / 8 : bits;
      Finding& finding = check.report(
          "implicit-padding", Level::Error, record->name, record->location,
          text("'{0}' has {1} {2}{3} of implicit padding after '{4}' on {5}", record->name, count,
               bits % 8 == 0 ? "byte" : "bit", count == 1 ? "" : "s", before->path, abi->name));
      finding.member = before->path;
      finding.location = before->member->location;
      finding.cause = "assigning every member leaves it unset, so a copy can leak what lay there";
      finding.advice = "make it a named member, and require it to be zero";
      finding.layouts.push_back({check.user.name, check.kernel.name, user, kernel});
    }
  }
}

}  // namespace abiparity
