// Rules about what a member is: member-width, member-type, array-length.

#include "rules/record_comparison.hpp"

namespace abiparity {
namespace {

/// Whether bytes that one side may require to be zero are a hole on the other, which nothing sets.
bool faces_a_hole(const RecordComparison& record, const FieldPair& field) {
  const auto overlaps_hole = [](const Member& member, const Record& other_side) {
    return llvm::any_of(holes(other_side), [&](const BitRange& hole) {
      return hole.begin < member.bit_end() && member.bit_offset < hole.end;
    });
  };
  return overlaps_hole(*field.right->member, *record.user) ||
         overlaps_hole(*field.left->member, *record.kernel);
}

void report_misshapen(RecordComparison& record, const FieldPair& field, const char* rule,
                      const std::string& fault, std::string cause, std::string advice) {
  Finding* finding = nullptr;
  const std::string message = record.quote(field) + " " + fault;
  // Padding may differ as it likes, and often must, as long as the data stays in place.
  if (!is_padding_name(field.right->path) || record.moves_what_follows(field)) {
    finding = &record.report(rule, Level::Error, &field, message);
    record.misshapen.insert(field.right->member);
    record.has_shifting_error = true;
  } else if (faces_a_hole(record, field)) {
    finding = &record.report(rule, Level::Warning, &field, message);
    cause = "it moves nothing, but part of it is a hole on one side, which nothing sets to zero";
  } else {
    record.report(rule, Level::Note, &field, message).cause = "it is padding, and moves nothing";
    return;
  }
  finding->cause = std::move(cause);
  finding->advice = std::move(advice);
}

std::string contrast_types(const RecordComparison& record, const Type& user, const Type& kernel) {
  const bool by_spelling = user.spelling != kernel.spelling;
  return record.check.contrast(text("'{0}'", by_spelling ? user.spelling : user.canonical),
                               text("'{0}'", by_spelling ? kernel.spelling : kernel.canonical));
}

std::string why_two_widths(const RecordComparison& record, const Type& user, const Type& kernel) {
  if (user.kind == TypeKind::Pointer && kernel.kind == TypeKind::Pointer) {
    return text("'{0}' {1}", kernel.spelling,
                kernel.is_array() ? "holds pointers" : "is a pointer");
  }
  if (user.spelling != kernel.spelling && !kernel.is_array()) {
    return "it is declared as " + contrast_types(record, user, kernel);
  }
  const llvm::StringRef name = llvm::StringRef(kernel.spelling).split('[').first;
  const std::string sizes = record.check.contrast_sizes(user.element_bits, kernel.element_bits);
  if (name == kernel.canonical) return text("'{0}' is {1}", name, sizes);
  return text("'{0}' ({1}) is {2}", name, kernel.canonical, sizes);
}

std::string cure_for_width(const Type& type) {
  switch (type.kind) {
    case TypeKind::Pointer:
      return "declare it as __u64, and cast the pointer through uintptr_t";
    case TypeKind::Float:
      return "use double, or a fixed-point integer";
    case TypeKind::Enum:
      return "declare it as __u32 or __u64, and keep the enum for its values";
    default:
      return text("use {0}, or a 32-bit type if the value always fits", fixed_width_for(type));
  }
}

std::string describe_extents(const Type& type) {
  std::string extents;
  for (const std::uint64_t extent : type.extents) extents += text("[{0}]", extent);
  return extents.empty() ? "no array" : extents;
}

void check_array_length(RecordComparison& record, const FieldPair& field) {
  const Type& user = field.left->member->type;
  const Type& kernel = field.right->member->type;
  if (user.extents == kernel.extents) return;
  if (user.element_count() == 1 && kernel.element_count() == 1) return;
  report_misshapen(record, field, "array-length",
                   "is " + record.check.contrast(describe_extents(user), describe_extents(kernel)),
                   "its length depends on the ABI", "give it one length on every ABI");
}

void check_nested_record(RecordComparison& record, const FieldPair& field) {
  const Member& user = *field.left->member;
  const Member& kernel = *field.right->member;
  const Causes& causes = record.check.causes_of(user.type.record, kernel.type.record);
  const Finding* worst = worst_of(causes);
  if (!worst) return;
  const bool resized = user.type.element_bits != kernel.type.element_bits;
  if (resized || (worst->level == Level::Error && user.align != kernel.align)) {
    record.misshapen.insert(&kernel);
    record.has_shifting_error = true;
  }
  if (!record.check.is_foreign(kernel.type.record->location)) {
    for (Finding* cause : causes) record.inherit(*cause);
    return;
  }

  const std::string fault = resized ? "is " + record.check.contrast_sizes(user.type.element_bits,
                                                                          kernel.type.element_bits)
                                    : text("does not mean the same on {0} and {1}",
                                           record.check.user.name, record.check.kernel.name);
  const bool is_stride = resized && kernel.type.is_array();
  Finding& finding = record.report(
      is_stride ? "array-stride" : (resized ? "member-width" : "member-type"), worst->level, &field,
      text("{0}{1} {2}", is_stride ? "each element of " : "", record.quote(field), fault));
  finding.cause = text("{0} ({1})", worst->message, worst->location.file());
  finding.advice = text("replace '{0}' with a struct of your own, made of fixed-width types",
                        kernel.type.record->name);
}

void check_scalar(RecordComparison& record, const FieldPair& field) {
  const Member& user = *field.left->member;
  const Member& kernel = *field.right->member;
  if (user.is_bit_field || kernel.is_bit_field) {
    if (user.bit_size == kernel.bit_size) return;
    report_misshapen(record, field, "member-width",
                     "is " + record.check.contrast(text("{0} bits", user.bit_size),
                                                   std::to_string(kernel.bit_size)),
                     "its width depends on the ABI", "give it one width on every ABI");
    return;
  }
  if (user.type.element_bits == kernel.type.element_bits) {
    check_array_length(record, field);
    return;
  }
  if (Finding* enumeration = record.check.by_name.lookup(kernel.type.canonical);
      enumeration && kernel.type.kind == TypeKind::Enum) {
    record.inherit(*enumeration);
    record.misshapen.insert(&kernel);
    record.has_shifting_error = true;
    return;
  }
  if (!is_padding_name(field.right->path) &&
      (check_word_order(record, field) || check_padded_pointer(record, field))) {
    return;
  }
  if (user.bit_size == kernel.bit_size && kernel.bit_size != 0 &&
      is_padding_name(field.right->path)) {
    return;
  }
  const std::string fault =
      user.bit_size != kernel.bit_size
          ? "is " + record.check.contrast_sizes(user.bit_size, kernel.bit_size)
          : "has elements of " +
                record.check.contrast_sizes(user.type.element_bits, kernel.type.element_bits);
  report_misshapen(record, field, "member-width", fault,
                   why_two_widths(record, user.type, kernel.type), cure_for_width(kernel.type));
}

/// Integers, enums and pointers of one width hold the same bits.
int family_of(const Member& member) {
  if (member.type.is_aggregate()) return member.is_inline_aggregate() ? 3 : 2;
  return member.type.kind == TypeKind::Float ? 1 : 0;
}

}  // namespace

void check_member_shape(RecordComparison& record, const FieldPair& field) {
  const Member& user = *field.left->member;
  const Member& kernel = *field.right->member;
  if (family_of(user) != family_of(kernel)) {
    report_misshapen(
        record, field, "member-type", "is " + contrast_types(record, user.type, kernel.type),
        "the two sides read its bytes in different ways", "declare it alike on every ABI");
    return;
  }
  if (!kernel.type.is_aggregate()) {
    check_scalar(record, field);
    return;
  }
  if (kernel.type.record) check_nested_record(record, field);
  check_array_length(record, field);
}

}  // namespace abiparity
