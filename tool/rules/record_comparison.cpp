#include "rules/record_comparison.hpp"

namespace abiparity {

Finding& RecordComparison::report(std::string rule, Level level, const FieldPair* field,
                                  std::string message) {
  Finding& finding =
      check.report(std::move(rule), level, kernel->name, kernel->location, std::move(message));
  if (field) {
    finding.member = field->either().path;
    const Location& location = field->either().member->location;
    if (location.source) finding.location = location;
  }
  finding.layouts.push_back({check.user.name, check.kernel.name, user, kernel});
  if (level != Level::Note) causes.push_back(&finding);
  return finding;
}

void RecordComparison::inherit(Finding& cause) {
  if (llvm::is_contained(causes, &cause)) return;
  causes.push_back(&cause);
  check.add_affected(cause, kernel->name,
                     user->size == kernel->size
                         ? "holds it"
                         : "is " + check.contrast_sizes(user->size * 8, kernel->size * 8));
}

std::string RecordComparison::quote(const FieldPair& field) const {
  const Member& member = *field.either().member;
  if (!member.name.empty()) return text("'{0}' in '{1}'", field.either().path, kernel->name);
  const Member* first = &member;
  while (first->name.empty() && !first->members.empty()) first = &first->members.front();
  return text("the {0} that holds '{1}' in '{2}'",
              member.type.kind == TypeKind::Union ? "union" : "struct", first->name, kernel->name);
}

bool RecordComparison::is_misshapen(const Member& on_kernel) const {
  return misshapen.contains(&on_kernel) ||
         llvm::any_of(on_kernel.members, [&](const Member& inner) { return is_misshapen(inner); });
}

bool RecordComparison::moves_what_follows(const FieldPair& field) const {
  llvm::SmallPtrSet<const Member*, 4> inside{field.either().member};
  for (const FieldPair& next : llvm::drop_begin(fields, &field - fields.data() + 1)) {
    if (inside.contains(next.either().parent)) {
      inside.insert(next.either().member);
      continue;
    }
    if (!next.both() || !next.right->is_leaf() || is_padding_name(next.right->path)) continue;
    // Another view of the same bytes does not follow it.
    if (field.right && next.right->member->bit_offset < field.right->member->bit_end()) continue;
    return next.left->member->bit_offset != next.right->member->bit_offset &&
           next.left->member->bit_end() != next.right->member->bit_end();
  }
  return user->size != kernel->size;
}

Causes compare_records(PairCheck& check, const RecordPtr& user, const RecordPtr& kernel) {
  RecordComparison record{check, user, kernel, pair_fields(*user, *kernel)};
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

  if (record.causes.empty() && user->align != kernel->align) {
    record
        .report("record-alignment", Level::Note, nullptr,
                text("'{0}' is aligned to {1}", kernel->name,
                     check.contrast(std::to_string(user->align), text("to {0}", kernel->align))))
        .cause = "its own bytes agree; a record that holds it may place it differently";
  }
  return std::move(record.causes);
}

const Member* most_aligned(const Member* member) {
  while (!member->members.empty()) {
    member = &*std::ranges::max_element(member->members, {}, &Member::align);
  }
  return member;
}

std::string fixed_width_for(const Type& type) {
  return type.is_signed && type.kind == TypeKind::Integer ? "__s64" : "__u64";
}

}  // namespace abiparity
