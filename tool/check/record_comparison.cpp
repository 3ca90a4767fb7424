#include "check/record_comparison.hpp"

namespace abiparity {

Finding& RecordComparison::report(RuleId rule, Level level, const FieldPair* field,
                                  LayoutFacts facts) {
  Finding& finding =
      check.report(rule, level, kernel->name, kernel->location, facts_of(std::move(facts)));
  Occurrence& occurrence = finding.only_occurrence();
  occurrence.records = {user, kernel};
  if (field) {
    if (field->left) occurrence.fields.left = *field->left;
    if (field->right) occurrence.fields.right = *field->right;
    finding.member = field->either().path;
    const Location& location = field->either().member->location;
    if (location.source) finding.location = location;
  }
  if (level != Level::Note) causes.push_back(&finding);
  return finding;
}

void RecordComparison::inherit(Finding& cause) {
  if (llvm::is_contained(causes, &cause)) return;
  causes.push_back(&cause);
  check.add_affected(cause, {kernel->name, Affected::How::Holds, {user, kernel}});
}

bool RecordComparison::is_twin_with(std::uint64_t on_user, std::uint64_t on_kernel) const {
  if (on_user != 4 || on_kernel != 8) return false;
  const std::string name = bare_name(kernel->name);
  const auto has_compat_type = [](const Field& field) {
    return field.member->type.spelling.starts_with("compat_");
  };
  return llvm::is_contained(check.options.twins, kernel->name) || name.starts_with("compat_") ||
         name.ends_with("_compat") || name.ends_with("_compat32") ||
         llvm::any_of(fields.right, has_compat_type);
}

bool RecordComparison::is_misshapen(const Member& on_kernel) const {
  return misshapen.contains(&on_kernel) ||
         llvm::any_of(on_kernel.members, [&](const Member& inner) { return is_misshapen(inner); });
}

bool RecordComparison::moves_what_follows(const FieldPair& field) const {
  llvm::SmallPtrSet<const Member*, 4> inside{field.either().member};
  for (const FieldPair& next : llvm::drop_begin(fields.pairs, &field - fields.pairs.data() + 1)) {
    if (inside.contains(next.either().parent)) {
      inside.insert(next.either().member);
      continue;
    }
    if (!next.both() || !next.right->is_leaf() || next.right->is_padding) continue;
    // Another view of the same bytes does not follow it.
    if (field.right && next.right->member->bit_offset < field.right->member->bit_end()) continue;
    return next.left->member->bit_offset != next.right->member->bit_offset &&
           next.left->member->bit_end() != next.right->member->bit_end();
  }
  return user->size != kernel->size;
}

Causes compare_records(PairCheck& check, const RecordPtr& user, const RecordPtr& kernel) {
  RecordComparison record{check, user, kernel, MemberMatch(*user, *kernel)};
  for (const FieldPair& field : record.fields) {
    if (field.both()) {
      check_member_shape(record, field);
    } else {
      check_member_presence(record, field);
    }
  }
  for (const FieldPair& field : record.fields) {
    if (field.both()) check_member_placement(record, field);
  }
  check_tail_padding(record);
  check_unexplained_moves(record);
  for (const FieldPair& field : record.fields) check_doubtful_padding(record, field);

  if (record.causes.empty() && user->align != kernel->align) {
    record.report(RuleId::RecordAlignment, Level::Note, nullptr, fact::RecordAlignment{});
  }
  return std::move(record.causes);
}

}  // namespace abiparity
